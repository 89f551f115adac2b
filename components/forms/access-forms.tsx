"use client";

import type { ReactNode } from "react";
import { API_ROOT } from "@/lib/model/paths";
import type { GroupItem, PersonItem } from "@/lib/views/api/holders";
import { callApi } from "./api";
import { TextField } from "./fields";
import { Form } from "./form";
import { GrantFields, readPowers } from "./grant-fields";
import { ExpiryField } from "./shared-fields";
import { readExpiry, readText, requireText } from "./values";

interface Props {
  clusters: readonly string[];
}

function pathOf(list: string, id?: string): string {
  return `${API_ROOT}/${list}${id === undefined ? "" : `/${encodeURIComponent(id)}`}`;
}

export function PersonForm({ clusters, person }: Props & { person?: PersonItem }): ReactNode {
  return (
    <Form
      title={person ? `Edit ${person.name}` : "Add a person"}
      submitLabel="Save person"
      save={async (values) => {
        const name = requireText(values, "name", "a name");
        const body = {
          name,
          email: requireText(values, "email", "an address"),
          password: readText(values, "password"),
          ...readPowers(values),
        };
        await callApi(pathOf("people", person?.id), person ? "PUT" : "POST", body);
        return { message: `Saved ${name}.` };
      }}
    >
      <TextField name="name" label="Name" defaultValue={person?.name} />
      <TextField name="email" label="Email address" type="email" defaultValue={person?.email} />
      <TextField
        name="password"
        label={person?.hasPassword ? "New password" : "Password"}
        type="password"
        autoComplete="new-password"
        hint={
          person?.hasPassword
            ? "Empty keeps theirs. A new one signs them out everywhere."
            : "At least 12 characters. With none, they sign in through the provider."
        }
      />
      <GrantFields clusters={clusters} of={person} />
    </Form>
  );
}

export function GroupForm({ clusters, group }: Props & { group?: GroupItem }): ReactNode {
  return (
    <Form
      title={group ? `Edit ${group.id}` : "Add a group"}
      intro="Whoever the OpenID provider puts in this group may sign in, and has its grants."
      submitLabel="Save group"
      save={async (values) => {
        const id = group?.id ?? requireText(values, "id", "the group's name");
        await callApi(pathOf("groups", id), "PUT", readPowers(values));
        return { message: `Saved ${id}.` };
      }}
    >
      {!group && <TextField name="id" label="Name" hint="Exactly as the provider gives it." />}
      <GrantFields clusters={clusters} of={group} />
    </Form>
  );
}

export function TokenForm({ clusters }: Props): ReactNode {
  return (
    <Form
      title="New token"
      intro="For a script, the command line, Prometheus or Mesos's calls."
      submitLabel="Create token"
      save={async (values) => {
        const name = requireText(values, "name", "the token a name");
        const { token } = await callApi<{ token: string }>(pathOf("tokens"), "POST", {
          name,
          expiresAt: readExpiry(values),
          ...readPowers(values),
        });
        return { message: "Token created.", next: { form: "newToken", props: { name, token } } };
      }}
    >
      <TextField
        name="name"
        label="Name"
        hint="Shown in Activity, and its principal for Mesos's calls."
      />
      <ExpiryField hint="Optional." />
      <GrantFields clusters={clusters} />
    </Form>
  );
}

export function NewTokenForm({ name, token }: { name: string; token: string }): ReactNode {
  return (
    <Form
      title={`The token ${name}`}
      intro="Copy it now. Only its hash is kept, so it cannot be shown again."
      submitLabel="Done"
    >
      <TextField
        name="token"
        label="Token"
        readOnly
        value={token}
        onFocus={({ target }) => target.select()}
        hint="Send it as Authorization: Bearer TOKEN, or set APPORTION_TOKEN."
      />
    </Form>
  );
}

export function RemoveHolderForm({
  list,
  id,
  name,
}: {
  list: "people" | "groups" | "tokens";
  id: string;
  name: string;
}): ReactNode {
  const [verb, done] = list === "tokens" ? ["Revoke", "Revoked"] : ["Remove", "Removed"];
  return (
    <Form
      title={`${verb} ${name}`}
      intro={`Its grants end at once, on every server, and so do open pages that relied on them.${list === "people" ? " Someone whose group has grants can still come back through the provider." : ""}`}
      submitLabel={verb}
      destructive
      save={async () => {
        await callApi(pathOf(list, id), "DELETE");
        return { message: `${done} ${name}.` };
      }}
    />
  );
}

export function PasswordForm(_props: object): ReactNode {
  return (
    <Form
      title="Change your password"
      intro="This signs you out everywhere else."
      submitLabel="Change password"
      save={async ({ current, password }) => {
        await callApi(pathOf("session/password"), "PUT", { current, password });
        return { message: "Password changed." };
      }}
    >
      <TextField
        name="current"
        label="Present password"
        type="password"
        autoComplete="current-password"
      />
      <TextField
        name="password"
        label="New password"
        type="password"
        autoComplete="new-password"
        hint="At least 12 characters."
      />
    </Form>
  );
}
