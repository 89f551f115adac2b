import type { NextConfig } from "next";

const config: NextConfig = {
  agentRules: false,
  poweredByHeader: false,
  // libsql holds a native binary, which cannot be bundled.
  serverExternalPackages: ["libsql", "@libsql/client", "@prisma/adapter-libsql"],
  // Otherwise a lockfile in any folder above the checkout is taken for the project's root.
  turbopack: { root: import.meta.dirname },
};

export default config;
