import type { NextConfig } from "next";

const config: NextConfig = {
  // This and `agentUpgrade` would have `next dev` write instruction files into the checkout.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // Otherwise the server writes a cache into the installed package, which may be read-only.
    isrFlushToDisk: false,
  },
  // scripts/support/standalone.js makes this into dist/server.
  output: "standalone",
  // The optimizer is a native binary, and there is no picture to optimize.
  images: { unoptimized: true },
  poweredByHeader: false,
  // `npm run typecheck` does this. Here it would slow every first start and install from git.
  typescript: { ignoreBuildErrors: true },
  // libsql holds a native binary, which cannot be bundled.
  serverExternalPackages: ["libsql", "@libsql/client", "@prisma/adapter-libsql"],
  // Otherwise a lockfile in any folder above the checkout is taken for the project's root.
  turbopack: { root: import.meta.dirname },
};

export default config;
