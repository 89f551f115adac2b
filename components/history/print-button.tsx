"use client";

import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/button";

export function PrintButton(): ReactNode {
  return (
    <Button onClick={() => window.print()}>
      <Printer /> Print
    </Button>
  );
}
