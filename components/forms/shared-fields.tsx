"use client";

/** Fields that mean the same in every form that has them. */
import { type ReactNode, useState } from "react";
import { useCaller } from "../shell/caller-context";
import { useCluster } from "../shell/cluster-context";
import { CheckField, TextField, type TextFieldProps } from "./fields";
import { useForm } from "./form";
import { timeText } from "./values";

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

const FORCIBLE = ["over-guaranteed", "below-consumed"];

/** Offered once a quota is refused, or would be, for something that force overrides. */
export function ForceField(): ReactNode {
  const { error, foreseen } = useForm();
  const { access } = useCaller();
  const [forcible, setForcible] = useState(false);
  if (!forcible && FORCIBLE.some((code) => code === error?.code || code === foreseen?.code))
    setForcible(true);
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

export function ReasonField({ initial }: { initial?: string }): ReactNode {
  return (
    <TextField
      name="reason"
      label="Reason"
      defaultValue={initial}
      placeholder="Optional, shown in Activity"
    />
  );
}
