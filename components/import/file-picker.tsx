"use client";

import clsx from "clsx";
import { FileSpreadsheet, Upload, X } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import { formatNumber } from "@/lib/model/format";
import { CSV_KINDS } from "@/lib/model/imports";
import { API_ROOT } from "@/lib/model/paths";
import { Button, buttonClass } from "../ui/button";
import { type ChosenFile, fieldFor } from "./upload";

interface Props {
  files: readonly ChosenFile[];
  onChange: (files: readonly ChosenFile[]) => void;
}

function DropZone({ files, onChange }: Props): ReactNode {
  const [hovering, setHovering] = useState(false);
  // A file of the same name is a corrected copy, and keeps the kind that was chosen for it.
  const add = (added: readonly File[]): void => {
    const byName = new Map(files.map((chosen) => [chosen.file.name, chosen]));
    for (const file of added)
      byName.set(file.name, { file, field: byName.get(file.name)?.field ?? fieldFor(file) });
    onChange([...byName.values()]);
  };
  return (
    <div
      className={clsx(
        "flex flex-col items-center gap-3 rounded-lg border border-dashed px-6 text-center",
        files.length > 0 ? "py-4" : "py-12",
        hovering ? "border-accent bg-accent-soft" : "border-edge",
      )}
      onDragOver={(event) => {
        event.preventDefault();
        setHovering(true);
      }}
      onDragLeave={() => setHovering(false)}
      onDrop={(event) => {
        event.preventDefault();
        setHovering(false);
        add([...event.dataTransfer.files]);
      }}
    >
      <div className="flex flex-wrap items-center justify-center gap-3">
        <span className="font-medium">Drop CSV files or an exported cluster here, or</span>
        <label
          className={buttonClass(
            "plain",
            "relative cursor-pointer outline-accent focus-within:outline-2",
          )}
        >
          <Upload /> Choose files
          <input
            type="file"
            multiple
            className="sr-only"
            onChange={({ target }) => {
              add([...(target.files ?? [])]);
              target.value = "";
            }}
          />
        </label>
      </div>
      <p className="text-muted">
        Headers and units are matched loosely. Start from a template of{" "}
        {CSV_KINDS.map((kind, at) => (
          <Fragment key={kind}>
            {at === CSV_KINDS.length - 1 ? " or " : at > 0 && ", "}
            <a href={`${API_ROOT}/templates/${kind}`} download className="link">
              {kind}
            </a>
          </Fragment>
        ))}
        .
      </p>
    </div>
  );
}

export function FilePicker({ files, onChange }: Props): ReactNode {
  return (
    <div className="flex flex-col gap-2 p-4">
      <DropZone files={files} onChange={onChange} />
      <ul className="divide-y empty:hidden">
        {files.map(({ file, field }, at) => (
          <li
            key={file.name}
            className="flex flex-wrap items-center gap-x-3 gap-y-1 py-2 last:pb-0"
          >
            <FileSpreadsheet className="size-4 shrink-0 text-muted" />
            <span className="min-w-0 font-medium wrap-anywhere">{file.name}</span>
            <span className="mr-auto text-muted">
              {formatNumber(Math.ceil(file.size / 1024))} KiB
            </span>
            <select
              aria-label={`What ${file.name} holds`}
              className="control"
              value={field}
              onChange={({ target }) =>
                onChange(files.with(at, { file, field: target.value as ChosenFile["field"] }))
              }
            >
              <option value="file">Tell from its contents</option>
              {CSV_KINDS.map((kind) => (
                <option key={kind} value={kind}>
                  Holds {kind}
                </option>
              ))}
            </select>
            <Button
              variant="quiet"
              aria-label={`Remove ${file.name}`}
              onClick={() => onChange(files.toSpliced(at, 1))}
            >
              <X />
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}
