"use client";

import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Powers } from "@/lib/model/grants";
import { Button } from "../ui/button";
import { CheckField, SelectField, TextField } from "./fields";
import { useForm } from "./form";
import { useRows } from "./use-rows";
import { readText, type Values } from "./values";

const LEVELS = { viewer: "Viewer", lead: "Lead", operator: "Operator" };

export function readPowers(values: Values): object {
  const grants = [];
  for (let at = 0; `grants.${at}.cluster` in values; at++) {
    const [cluster, level, role] = ["cluster", "level", "role"].map((field) =>
      readText(values, `grants.${at}.${field}`),
    );
    grants.push({ cluster, level, role });
  }
  return { admin: "admin" in values, grants };
}

export function GrantFields({
  clusters,
  of,
}: {
  clusters: readonly string[];
  of?: Powers;
}): ReactNode {
  const { values } = useForm();
  const { rows, add, remove, adder } = useRows(of?.grants ?? []);
  return (
    <>
      <fieldset className="flex min-w-0 flex-col gap-3">
        <legend className="mb-1 font-medium">Grants</legend>
        <p className="text-xs text-muted">
          A viewer reads. A lead also runs work, reserves, and divides the role&apos;s quota among
          those below it. An operator does everything in the cluster.
        </p>
        {rows.map(({ key, item: grant }, at) => (
          <div
            key={key}
            role="group"
            aria-label={`Grant ${at + 1}`}
            className="grid grid-cols-[1fr_6.5rem_1fr_auto] items-start gap-2"
          >
            <SelectField
              name={`grants.${at}.cluster`}
              label="Cluster"
              defaultValue={grant?.cluster}
              autoFocus={!grant}
              options={Object.fromEntries(
                [...clusters, ...(grant ? [grant.cluster] : [])].map((id) => [id, id]),
              )}
            />
            <SelectField
              name={`grants.${at}.level`}
              label="Level"
              defaultValue={grant?.level ?? "lead"}
              options={LEVELS}
            />
            <TextField
              name={`grants.${at}.role`}
              label="Role"
              defaultValue={grant?.role}
              placeholder="All roles"
              disabled={values[`grants.${at}.level`] === "operator"}
            />
            <Button
              variant="quiet"
              className="mt-7"
              aria-label={`Remove grant ${at + 1}`}
              onClick={() => remove(at)}
            >
              <X />
            </Button>
          </div>
        ))}
        <Button variant="quiet" className="-ml-2 self-start" ref={adder} onClick={add}>
          <Plus /> Add a grant
        </Button>
      </fieldset>
      <CheckField
        name="admin"
        label="Administrator"
        defaultChecked={of?.admin}
        hint="Does everything in every cluster, and manages clusters, people, groups and tokens."
      />
    </>
  );
}
