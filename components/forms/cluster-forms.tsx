"use client";

import type { ReactNode } from "react";
import { counted } from "@/lib/model/format";
import { API_ROOT, apiPath, clusterPath } from "@/lib/model/paths";
import { STRATEGY_OPTIONS } from "../settings/catalogue";
import { useCluster } from "../shell/cluster-context";
import { callApi, FormError } from "./api";
import { ChoiceField, TextField } from "./fields";
import { Form } from "./form";
import { readText, requireText } from "./values";

export function NewClusterForm(_props: object): ReactNode {
  return (
    <Form
      title="New cluster"
      intro="It starts empty. Import its nodes and work, or add them by hand."
      submitLabel="Create cluster"
      save={async (values) => {
        const id = requireText(values, "id", "the cluster an id");
        const settings = { strategy: values.strategy };
        await callApi(`${API_ROOT}/clusters`, "POST", {
          id,
          name: readText(values, "name"),
          settings,
        });
        return { message: `Created ${id}.`, goTo: clusterPath(id) };
      }}
    >
      <TextField
        name="id"
        label="Id"
        placeholder="prod-eu"
        hint="Part of its address, so it cannot change later."
      />
      <TextField name="name" label="Name" placeholder="Optional" />
      <ChoiceField
        name="strategy"
        label="Placement"
        defaultValue="spread"
        options={STRATEGY_OPTIONS}
      />
    </Form>
  );
}

export function DeleteClusterForm(_props: object): ReactNode {
  const { id, name, counts } = useCluster();
  return (
    <Form
      title={`Delete ${name}`}
      intro={`This deletes ${counted(counts.nodes, "node")}, ${counted(counts.workloads, "workload")}, every quota and reservation, and all its activity. It cannot be undone.`}
      submitLabel="Delete cluster"
      destructive
      save={async (values) => {
        if (values.confirmation !== id)
          throw new FormError(`Type "${id}" to go on.`, "confirmation");
        await callApi(apiPath(id), "DELETE");
        return { message: `Deleted ${name}.`, goTo: "/" };
      }}
    >
      <TextField name="confirmation" label={`Type ${id} to confirm`} />
    </Form>
  );
}

export function CopyClusterForm(_props: object): ReactNode {
  const { id, name } = useCluster();
  return (
    <Form
      title={`Make a managed copy of ${name}`}
      intro="The copy starts with the same nodes, quotas, reservations and tasks. You can edit it freely, and the engine places its work. It does not follow the original."
      submitLabel="Make the copy"
      save={async (values) => {
        const copy = requireText(values, "id", "the copy an id");
        await callApi(apiPath(id, "copy"), "POST", { id: copy, name: readText(values, "name") });
        return { message: `Copied to ${copy}.`, goTo: clusterPath(copy) };
      }}
    >
      <TextField name="id" label="Id" defaultValue={`${id.slice(0, 58)}-copy`} />
      <TextField name="name" label="Name" placeholder="Optional" />
    </Form>
  );
}
