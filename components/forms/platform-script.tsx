"use client";

import { Copy } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { CommandInput } from "@/lib/model/commands";
import { apiPath } from "@/lib/model/paths";
import type { Script } from "@/lib/views/mesos/script";
import { useCluster } from "../shell/cluster-context";
import { Button } from "../ui/button";
import { callApi } from "./api";
import { copyText } from "./clipboard";
import type { Values } from "./values";

interface Props {
  values: Values;
  commands: (values: Values) => CommandInput[] | Promise<CommandInput[]>;
}

interface Result extends Script {
  /** What the form held, since the script is of no other edit. */
  readonly values: Values;
  readonly status: string;
}

const FOR_MESOS = {
  route: "mesos-script",
  label: "Copy as curl for Mesos",
  how: "Set MESOS_URL to the master's address, and on DC/OS MESOS_TOKEN.",
};
const FOR_KUBERNETES = {
  route: "quota-yaml",
  label: "Copy as ResourceQuota YAML",
  how: "Give it to kubectl apply -f.",
};

/** Shows the edit as the real platform takes it, and copies that. */
export function CopyForPlatform({ values, commands }: Props): ReactNode {
  const { id, mirror } = useCluster();
  const { route, label, how } = mirror?.platform === "kubernetes" ? FOR_KUBERNETES : FOR_MESOS;
  const [result, setResult] = useState<Result>();
  const copy = async (): Promise<void> => {
    try {
      const body = { commands: await commands(values) };
      const reply = await callApi<Script>(apiPath(id, route), "POST", body);
      const status = `${(await copyText(reply.script)) ? "Copied." : "Select this to copy it."} ${how}`;
      setResult({ ...reply, values, status: reply.script && status });
    } catch (error) {
      setResult({ script: "", notes: [(error as Error).message], values, status: "" });
    }
  };
  const shown = result?.values === values ? result : undefined;
  return (
    <div className="flex flex-col gap-2">
      <Button variant="quiet" className="-ml-2 self-start" onClick={() => void copy()}>
        <Copy /> {label}
      </Button>
      <p aria-live="polite" className="text-xs wrap-anywhere text-muted empty:hidden">
        {shown && (
          <>
            {shown.status} <span className="text-warning">{shown.notes.join(" ")}</span>
          </>
        )}
      </p>
      {shown?.script && (
        <pre className="rounded-md bg-sunken p-3 text-xs wrap-anywhere whitespace-pre-wrap select-all">
          {shown.script}
        </pre>
      )}
    </div>
  );
}

/** For edits that no form is changing. */
export function CopyCommands({ commands }: { commands: readonly CommandInput[] }): ReactNode {
  const key = JSON.stringify(commands);
  const values = useMemo(() => ({ key }), [key]);
  return <CopyForPlatform values={values} commands={() => [...commands]} />;
}
