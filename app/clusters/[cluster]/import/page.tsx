import type { Metadata } from "next";

export { Import as default } from "@/components/import/import";

export const metadata: Metadata = { title: "Import" };
