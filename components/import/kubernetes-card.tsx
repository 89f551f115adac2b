"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { DUMP_COMMAND } from "@/lib/model/reported";
import { copyText } from "../forms/clipboard";
import { Button } from "../ui/button";
import { Card } from "../ui/page";

function Step({
  title,
  command,
  children,
}: {
  title: string;
  command: string;
  children: ReactNode;
}): ReactNode {
  const [isCopied, setCopied] = useState(false);
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <h3 className="font-medium">{title}</h3>
      <div className="flex items-center gap-2 rounded-md bg-sunken py-1 pr-1 pl-3">
        <code className="min-w-0 flex-1 text-xs wrap-anywhere select-all">{command}</code>
        <Button
          variant="quiet"
          aria-label={`Copy the command: ${title}`}
          onClick={() => void copyText(command).then(setCopied)}
        >
          {isCopied ? <Check /> : <Copy />} {isCopied ? "Copied" : "Copy"}
        </Button>
      </div>
      <p className="text-muted">{children}</p>
    </div>
  );
}

export function KubernetesCard(): ReactNode {
  return (
    <Card title="Mirror a Kubernetes cluster">
      <div className="grid gap-x-10 gap-y-5 px-4 pb-4 xl:grid-cols-[3fr_2fr]">
        <Step title="From a file" command={`${DUMP_COMMAND} > cluster.json`}>
          Drop the file above. Environment values, commands and annotations are never stored. Give
          one of over 64 MiB to <code>apportion import</code>.
        </Step>
        <Step title="Kept up to date" command="apportion connect --cluster kubernetes">
          Run it where the kubeconfig is. It only reads the cluster, and this server gets no
          credentials.
        </Step>
      </div>
    </Card>
  );
}
