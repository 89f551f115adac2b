import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { counted } from "@/lib/model/format";
import type { Powers } from "@/lib/model/grants";
import type { DirectoryView } from "@/lib/views/pages/directory";
import type { FormRequest } from "../forms/catalogue";
import { OpenForm } from "../forms/sheet-context";
import type { Address } from "../table/address";
import { SearchBox } from "../table/controls";
import { type Column, Nothing, Table } from "../table/table";
import { Badge, Chips } from "../ui/badge";
import { Card, Empty, Page } from "../ui/page";
import { Time } from "../ui/time";

interface Holder extends Powers {
  readonly id: string;
  readonly name?: string;
  readonly email?: string;
}

function Grants({ admin, grants }: Powers): ReactNode {
  if (admin) return <Badge tone="accent">Administrator</Badge>;
  if (grants.length === 0) return <Nothing>none</Nothing>;
  return (
    <Chips
      texts={grants.map(
        ({ cluster, role, level }) =>
          `${level} of ${role === undefined ? "" : `${role} in `}${cluster}`,
      )}
    />
  );
}

interface ListProps<Item> {
  list: "people" | "groups" | "tokens";
  title: string;
  shown: { items: readonly Item[]; total: number };
  add: readonly [label: string, opens: FormRequest];
  edit?: (item: Item) => FormRequest;
  columns?: readonly Column<Item>[];
  empty: string;
}

function Holders<Item extends Holder>({
  list,
  title,
  shown: { items, total },
  add,
  edit,
  columns = [],
  empty,
}: ListProps<Item>): ReactNode {
  const remove = list === "tokens" ? "Revoke" : "Remove";
  const all: Column<Item>[] = [
    {
      heading: "Name",
      kind: "name",
      className: "md:w-64",
      cell: ({ id, name = id, email }) => (
        <>
          <span className="font-medium wrap-anywhere">{name}</span>
          <span className="block text-xs wrap-anywhere text-muted">{email}</span>
        </>
      ),
    },
    {
      heading: "Grants",
      kind: "wide",
      cell: ({ admin, grants }) => <Grants admin={admin} grants={grants} />,
    },
    ...columns,
    {
      heading: "Actions",
      kind: "actions",
      cell: (item) => {
        const { id, name = id } = item;
        return (
          <>
            {edit && (
              <OpenForm variant="quiet" aria-label={`Edit ${name}`} opens={edit(item)}>
                Edit
              </OpenForm>
            )}
            <OpenForm
              variant="quiet"
              aria-label={`${remove} ${name}`}
              opens={{ form: "removeHolder", props: { list, id, name } }}
            >
              {remove}
            </OpenForm>
          </>
        );
      },
    },
  ];
  const adding = (
    <OpenForm opens={add[1]}>
      <Plus /> {add[0]}
    </OpenForm>
  );
  return (
    <Card title={title} aside={adding}>
      <Table
        label={title}
        columns={all}
        items={items}
        keyOf={({ id }) => id}
        empty={<Empty title="None here">{empty}</Empty>}
      />
      {total > items.length && (
        <p className="border-t px-4 py-2.5 text-muted">
          And {counted(total - items.length, "other")}. Search to find them.
        </p>
      )}
    </Card>
  );
}

export function Directory({ address, view }: { address: Address; view: DirectoryView }): ReactNode {
  const { clusters, people, groups, tokens, hasProvider, now } = view;
  const lead = (
    <>
      <b>{counted(people.total, "person", "people")}</b>, <b>{counted(groups.total, "group")}</b>{" "}
      and <b>{counted(tokens.total, "token")}</b>. These, and the admin token, are the only ways in.
    </>
  );
  return (
    <Page
      title="People and tokens"
      parent={{ href: "/", label: "Clusters" }}
      lead={lead}
      actions={<SearchBox address={address} label="Search names and grants" />}
    >
      <Holders
        list="people"
        title="People"
        shown={people}
        add={["Add a person", { form: "person", props: { clusters } }]}
        edit={(person) => ({ form: "person", props: { clusters, person } })}
        columns={[
          {
            heading: "Groups",
            cell: (person) =>
              person.groups.length > 0 ? <Chips texts={person.groups} /> : <Nothing>none</Nothing>,
          },
          {
            heading: "Password",
            cell: ({ hasPassword }) => (
              <span className="text-muted">{hasPassword ? "set" : "none"}</span>
            ),
          },
        ]}
        empty="Add someone with a password, or with the address that the provider knows them by."
      />
      <Holders
        list="groups"
        title="Groups"
        shown={groups}
        add={["Add a group", { form: "group", props: { clusters } }]}
        edit={(group) => ({ form: "group", props: { clusters, group } })}
        empty={
          hasProvider
            ? "Give one of the provider's groups grants, and its members can sign in."
            : "Groups come from an OpenID provider, and this server has none."
        }
      />
      <Holders
        list="tokens"
        title="Tokens"
        shown={tokens}
        add={["New token", { form: "token", props: { clusters } }]}
        columns={[
          { heading: "Created", cell: ({ createdAt }) => <Time at={Date.parse(createdAt)} /> },
          {
            heading: "Expires",
            cell: ({ expiresAt }) =>
              !expiresAt ? (
                <span className="text-muted">never</span>
              ) : Date.parse(expiresAt) <= now ? (
                <Badge tone="warning">expired</Badge>
              ) : (
                <Time at={Date.parse(expiresAt)} />
              ),
          },
        ]}
        empty="A token lets a script act with the grants that you give it."
      />
    </Page>
  );
}
