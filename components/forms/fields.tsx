"use client";

import { type ComponentProps, type ReactNode, useId, useState } from "react";
import { useCaller } from "../shell/caller-context";
import { useCluster } from "../shell/cluster-context";
import { useForm } from "./form";
import { timeText } from "./values";

export function FieldError({ id, children }: { id: string; children: ReactNode }): ReactNode {
  return (
    <p id={id} role="alert" className="text-xs wrap-anywhere text-danger">
      {children}
    </p>
  );
}

interface Labelled {
  name: string;
  label: string;
  hint?: ReactNode;
}

type ControlProps = Pick<
  ComponentProps<"input">,
  "id" | "name" | "aria-invalid" | "aria-describedby"
>;

function Field({
  name,
  label,
  hint,
  control,
}: Labelled & { control: (props: ControlProps) => ReactNode }): ReactNode {
  const id = useId();
  const { error } = useForm();
  const invalid = error?.field === name;
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {control({ id, name, "aria-invalid": invalid, "aria-describedby": `${id}-error ${id}-hint` })}
      {invalid && <FieldError id={`${id}-error`}>{error.message}</FieldError>}
      {hint && (
        <p id={`${id}-hint`} className="text-xs wrap-anywhere text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

type TextFieldProps = Labelled & ComponentProps<"input"> & { suggestions?: readonly string[] };

export function TextField({ name, label, hint, suggestions, ...input }: TextFieldProps): ReactNode {
  const list = useId();
  const control = (props: ControlProps): ReactNode => (
    <>
      <input
        {...props}
        list={suggestions && list}
        spellCheck={false}
        className="control disabled:opacity-50"
        {...input}
      />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </>
  );
  return <Field name={name} label={label} hint={hint} control={control} />;
}

export function LinesField({
  name,
  label,
  hint,
  ...area
}: Labelled & ComponentProps<"textarea">): ReactNode {
  const control = (props: ControlProps): ReactNode => (
    <textarea {...props} rows={3} spellCheck={false} className="control h-auto py-1.5" {...area} />
  );
  return <Field name={name} label={label} hint={hint} control={control} />;
}

/** `options` maps each value to its text. */
export function SelectField({
  options,
  defaultValue,
  ...field
}: Labelled & { options: Readonly<Record<string, string>>; defaultValue?: string }): ReactNode {
  const control = (props: ControlProps): ReactNode => (
    <select {...props} defaultValue={defaultValue} className="control">
      {Object.entries(options).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
  return <Field {...field} control={control} />;
}

function Option({ label, hint, ...input }: Labelled & ComponentProps<"input">): ReactNode {
  const id = useId();
  return (
    <div className="flex items-start gap-2.5">
      <input id={id} aria-describedby={`${id}-hint`} className="mt-0.5" {...input} />
      <div className="min-w-0">
        <label htmlFor={id}>{label}</label>
        {hint && (
          <p id={`${id}-hint`} className="text-xs text-muted">
            {hint}
          </p>
        )}
      </div>
    </div>
  );
}

export function CheckField(props: Labelled & ComponentProps<"input">): ReactNode {
  return <Option type="checkbox" {...props} />;
}

const FORCIBLE = ["over-guaranteed", "below-consumed"];

/** Offered once a quota has been refused for something that force overrides. */
export function ForceField(): ReactNode {
  const { error } = useForm();
  const { access } = useCaller();
  const [forcible, setForcible] = useState(false);
  if (!forcible && FORCIBLE.includes(error?.code ?? "")) setForcible(true);
  return (
    forcible &&
    access.isOperator && (
      <CheckField
        name="force"
        label="Force it"
        hint="The quota is set all the same, and the breach becomes a finding."
      />
    )
  );
}

interface ChoiceFieldProps extends Omit<Labelled, "hint"> {
  defaultValue: string;
  options: readonly { value: string; label: string; hint?: string }[];
}

export function ChoiceField({ name, label, defaultValue, options }: ChoiceFieldProps): ReactNode {
  return (
    <fieldset className="flex flex-col gap-2">
      <legend className="mb-2 font-medium">{label}</legend>
      {options.map((option) => (
        <Option
          key={option.value}
          type="radio"
          name={name}
          defaultChecked={option.value === defaultValue}
          {...option}
        />
      ))}
    </fieldset>
  );
}

export function RoleField(props: Omit<TextFieldProps, "name" | "label">): ReactNode {
  const { roles } = useCluster();
  return (
    <TextField
      name="role"
      label="Role"
      placeholder="A path, such as eng/ci"
      suggestions={roles}
      {...props}
    />
  );
}

export function ExpiryField({
  initial,
  hint,
  disabled,
}: {
  initial?: number;
  hint: string;
  disabled?: boolean;
}): ReactNode {
  return (
    <TextField
      name="expiresAt"
      label="Expires"
      type="datetime-local"
      defaultValue={timeText(initial)}
      disabled={disabled}
      hint={hint}
    />
  );
}

export function Pair({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid grid-cols-2 items-start gap-3">{children}</div>;
}

/** Fields that most people leave alone. */
export function More({
  label,
  open,
  children,
}: {
  label: string;
  open?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <details open={open}>
      <summary className="w-fit rounded font-medium text-accent">{label}</summary>
      <div className="mt-4 flex flex-col gap-5">{children}</div>
    </details>
  );
}
