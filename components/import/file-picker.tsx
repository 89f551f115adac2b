"use client";

import clsx from "clsx";
import { FileArchive, FileCode, FileSpreadsheet, Folder, Upload, X } from "lucide-react";
import { type ComponentProps, Fragment, type ReactNode, useState } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import { CSV_KINDS } from "@/lib/model/imports";
import { API_ROOT } from "@/lib/model/paths";
import { Button, buttonClass } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { chooseDropped, chooseFile, chooseFolder, type ChosenFile, withAdded } from "./choose";

interface Props {
  files: readonly ChosenFile[];
  onChange: (change: (files: readonly ChosenFile[]) => readonly ChosenFile[]) => void;
}

/** React has no type for the attribute. */
const OF_FOLDERS = { webkitdirectory: "" };

function Chooser({
  onChoose,
  children,
  ...input
}: ComponentProps<"input"> & { onChoose: (files: File[]) => void }): ReactNode {
  return (
    <label
      className={buttonClass(
        "plain",
        "relative cursor-pointer outline-accent focus-within:outline-2",
      )}
    >
      {children}
      <input
        type="file"
        className="sr-only"
        onChange={({ target }) => {
          if (target.files?.length) onChoose([...target.files]);
          target.value = "";
        }}
        {...input}
      />
    </label>
  );
}

function pickedFolder(files: readonly File[]): Promise<ChosenFile[]> {
  const found = files.map((file) => ({ path: file.webkitRelativePath, open: async () => file }));
  return chooseFolder(found[0]?.path.split("/")[0] ?? "", found);
}

function DropZone({
  roomy,
  onAdd,
}: {
  roomy: boolean;
  onAdd: (added: Promise<ChosenFile[]>) => void;
}): ReactNode {
  const [hovering, setHovering] = useState(false);
  return (
    <div
      className={clsx(
        "flex flex-col items-center gap-3 rounded-lg border border-dashed px-6 text-center",
        roomy ? "py-12" : "py-4",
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
        onAdd(chooseDropped(event.dataTransfer));
      }}
    >
      <div className="flex flex-wrap items-center justify-center gap-3">
        <span className="font-medium">Drop files or a folder here, or</span>
        <Chooser
          multiple
          onChoose={(files) => onAdd(Promise.all(files.map((one) => chooseFile(one))))}
        >
          <Upload /> Choose files
        </Chooser>
        <Chooser {...OF_FOLDERS} onChoose={(files) => onAdd(pickedFolder(files))}>
          <Folder /> Choose a folder
        </Chooser>
      </div>
      <p className="max-w-3xl text-muted">
        It takes CSV files, kubectl&apos;s output, Service Fabric applications (loose, zipped or
        .sfpkg) and cluster files, a Mesos master&apos;s /state, /slaves and /roles, Marathon apps,
        or an exported cluster. For CSV, start from a template of{" "}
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

/** One file, or a folder with all that is taken of it. */
function Source({ name, files, onChange }: Props & { name: string }): ReactNode {
  const loose = files.find(({ path }) => path === name);
  const isTable = loose?.kind === "text";
  const Icon = !loose
    ? Folder
    : isTable
      ? FileSpreadsheet
      : loose.kind === "archive"
        ? FileArchive
        : FileCode;
  const bytes = files.reduce((sum, { file }) => sum + file.size, 0);
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 py-2 last:pb-0">
      <Icon className="size-4 shrink-0 text-muted" />
      <div className="flex min-w-40 flex-1 flex-wrap gap-x-3">
        <span className="min-w-0 font-medium wrap-anywhere">{name}</span>
        <span className="text-muted">
          {!loose && `${counted(files.length, "file")} taken, `}
          {formatNumber(Math.ceil(bytes / 1024))} KiB
        </span>
      </div>
      {isTable && (
        <select
          aria-label={`What ${name} holds`}
          className="control"
          value={loose.field}
          onChange={({ target }) => {
            const field = target.value as ChosenFile["field"];
            onChange((all) => all.map((one) => (one === loose ? { ...one, field } : one)));
          }}
        >
          <option value="file">Tell from its contents</option>
          {CSV_KINDS.map((kind) => (
            <option key={kind} value={kind}>
              Holds {kind}
            </option>
          ))}
        </select>
      )}
      <Button
        variant="quiet"
        aria-label={`Remove ${name}`}
        onClick={() => onChange((all) => all.filter(({ source }) => source !== name))}
      >
        <X />
      </Button>
    </li>
  );
}

export function FilePicker({ files, onChange }: Props): ReactNode {
  const [problem, setProblem] = useState<string>();
  const add = (added: Promise<ChosenFile[]>): void => {
    setProblem(undefined);
    added.then(
      (chosen) => onChange((all) => withAdded(all, chosen)),
      (error: Error) => setProblem(error.message),
    );
  };
  return (
    <div className="flex flex-col gap-2 p-4">
      <DropZone roomy={files.length === 0} onAdd={add} />
      {problem && <ErrorNotice>{problem}</ErrorNotice>}
      <ul className="divide-y empty:hidden">
        {[...new Set(files.map(({ source }) => source))].map((name) => (
          <Source
            key={name}
            name={name}
            files={files.filter(({ source }) => source === name)}
            onChange={onChange}
          />
        ))}
      </ul>
    </div>
  );
}
