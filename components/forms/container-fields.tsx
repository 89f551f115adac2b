"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { CommandInput } from "@/lib/model/commands";
import { CONTAINER_SETTING_NAMES, CONTAINER_SETTINGS } from "@/lib/model/container-settings";
import { type Container, HOSTS } from "@/lib/model/records";
import { Button } from "../ui/button";
import { AmountFields } from "./amount-fields";
import { More, Pair, SelectField, TextField } from "./fields";
import { useRows } from "./use-rows";
import {
  amountTexts,
  readAmounts,
  readChoice,
  readNumber,
  requireText,
  type Values,
} from "./values";

export function readContainers(
  values: Values,
): Extract<CommandInput, { type: "putWorkload" }>["containers"] {
  const prefixes = Object.keys(values).flatMap(
    (field) => /^(containers\.\d+)\.name$/.exec(field)?.[1] ?? [],
  );
  return prefixes.map((prefix) => ({
    name: requireText(values, `${prefix}.name`, "the container a name"),
    cpuShares: readNumber(values, `${prefix}.cpuShares`),
    requests: readAmounts(values, `${prefix}.requests`),
    limits: readAmounts(values, `${prefix}.limits`),
    host: readChoice(values, `${prefix}.host`, HOSTS),
    settings: Object.fromEntries(
      CONTAINER_SETTING_NAMES.map((name) => [
        name,
        readNumber(values, `${prefix}.settings.${name}`),
      ]),
    ),
  }));
}

const HOST_OPTIONS = { "": "Not stated", process: "A process", container: "A container" };
const ONLY = { linux: "Linux only.", windows: "Windows only." };

function RuntimeFields({
  prefix,
  container,
}: {
  prefix: string;
  container?: Container;
}): ReactNode {
  return (
    <More label="Settings that placement ignores" open={container?.settings !== undefined}>
      <Pair>
        <SelectField
          name={`${prefix}.host`}
          label="Runs as"
          defaultValue={container?.host}
          options={HOST_OPTIONS}
        />
        {CONTAINER_SETTING_NAMES.map((name) => {
          const { label, unit, only } = CONTAINER_SETTINGS[name];
          return (
            <TextField
              key={name}
              name={`${prefix}.settings.${name}`}
              label={unit && unit !== "%" ? `${label} (${unit})` : label}
              defaultValue={container?.settings?.[name]}
              placeholder="not set"
              hint={only && ONLY[only]}
            />
          );
        })}
      </Pair>
    </More>
  );
}

export function ContainerFields({ initial }: { initial: readonly Container[] }): ReactNode {
  const { rows, add, remove, adder } = useRows(initial);
  return (
    <>
      {rows.map(({ key, item: container }, at) => (
        <fieldset
          key={key}
          className="flex min-w-0 flex-col gap-3 rounded-lg border px-4 pt-2 pb-3"
        >
          <legend className="px-1 text-xs text-muted">Container {at + 1}</legend>
          <Pair>
            <TextField
              name={`containers.${at}.name`}
              label="Name"
              defaultValue={container?.name}
              autoFocus={!container}
            />
            <TextField
              name={`containers.${at}.cpuShares`}
              label="CPU shares"
              defaultValue={container?.cpuShares}
              placeholder="equal"
            />
          </Pair>
          <AmountFields
            owner={`Container ${at + 1}`}
            columns={[
              {
                prefix: `containers.${at}.requests`,
                noun: "request",
                initial: amountTexts(container?.requests),
                unset: "none",
              },
              {
                prefix: `containers.${at}.limits`,
                noun: "limit",
                initial: amountTexts(container?.limits),
                unset: "= request",
              },
            ]}
          />
          <RuntimeFields prefix={`containers.${at}`} container={container} />
          <Button variant="quiet" className="self-end" onClick={() => remove(at)}>
            Remove<span className="sr-only"> container {at + 1}</span>
          </Button>
        </fieldset>
      ))}
      <Button className="self-start" ref={adder} onClick={add}>
        <Plus /> Add a container
      </Button>
    </>
  );
}
