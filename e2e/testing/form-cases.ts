/** How a person reaches each form, and what they type into it. */
import type { FormRequest } from "@/components/forms/catalogue";
import { PASSWORD } from "./sign-in";

export interface FormCase {
  /** The cases of one journey run in this order, on one copy of the demo. */
  readonly journey: "nodes" | "roles" | "workloads" | "settings" | "drafts" | "server";
  /** Below the cluster, or after "//" below the server. Without it, the page where the case before has ended. */
  readonly on?: string;
  /** Typed into the page first. */
  readonly typed?: Record<string, string>;
  /** A button, or a menu's button. Without it, the case before has opened this form. */
  readonly button?: string | RegExp;
  /** What is then chosen from the menu, or typed into the search. */
  readonly item?: string;
  readonly title: string | RegExp;
  readonly fields?: Record<string, string>;
  /** Where the focus is once it is saved, if not on the button. */
  readonly ends?: "in the page" | "in the next form" | "with a reload";
  /** It has nothing to save. */
  readonly onlyShows?: true;
}

/** Added to the copy of the demo. */
export const EXTRAS = [
  {
    type: "putNode",
    name: "spare",
    capacity: { cpu: 8, memory: "8GiB" },
    taints: [{ key: "spare", effect: "NoSchedule" }],
  },
  { type: "reserve", node: "spare", role: "kafka", resources: { cpu: 1 } },
];

const CLUSTER = /^Cluster:/;
const ACCOUNT = /^Account:/;
const NEW_PASSWORD = "another long password";

// prettier-ignore
export const FORM_CASES: Record<FormRequest["form"], FormCase> = {
  editReservation: { journey: "nodes", on: "/nodes/spare", button: "Edit r6", title: "Edit r6 on spare", fields: { Note: "Trial" } },
  release: { journey: "nodes", button: "Release r6", title: "Release r6 on spare", ends: "in the page" },
  reserve: { journey: "nodes", button: "Reserve", title: "Reserve on spare", fields: { Role: "kafka", "CPU to reserve": "2" } },
  node: { journey: "nodes", button: "Edit", title: "Edit spare", fields: { "CPU capacity": "16" } },
  nodeState: { journey: "nodes", button: "Cordon", title: "Change the state of spare", ends: "in the page" },
  nodeLabels: { journey: "nodes", button: /^Search/, item: "label spare", title: "Label spare", fields: { "Labels to set": "ssd=true" } },
  removeNode: { journey: "nodes", button: "Remove", title: "Remove spare", ends: "in the page" },

  weights: { journey: "roles", on: "/shares", typed: { "Weight of shop": "5" }, button: "Preview and save", title: "Save 1 weight", ends: "in the page" },
  approve: { journey: "roles", on: "/roles/ci%2Fjenkins", button: "Review", title: "Approve more for ci/jenkins", ends: "in the page" },
  quota: { journey: "roles", button: "Edit quota", title: "Quota of ci/jenkins", fields: { "CPU limit": "48" } },
  weight: { journey: "roles", button: /^Weight:/, title: "Weight of ci/jenkins", fields: { Weight: "3" } },
  rules: { journey: "roles", button: "Rules for requests", title: /^Rules for/, fields: { "Most that a limit may be, in times the request": "9" } },
  fit: { journey: "roles", button: "Will it fit?", title: "Will it fit?", fields: { "CPU request": "2" }, onlyShows: true },
  leadView: { journey: "roles", button: ACCOUNT, item: "View as a lead", title: "View as a lead", fields: { Role: "ci/jenkins" }, ends: "with a reload" },
  ask: { journey: "roles", button: "Ask for more", title: /^Ask for more/, fields: { "CPU new limit": "60", Reason: "More builds" } },
  closeRequest: { journey: "roles", button: "Withdraw", title: /^Withdraw the request/, ends: "in the page" },

  fix: { journey: "workloads", on: "/workloads/jenkins-agent", button: /^Preview: /, title: "Start jenkins-agent", ends: "in the page" },
  scale: { journey: "workloads", button: "Scale", title: "Scale jenkins-agent", fields: { Replicas: "3" } },
  finishTask: { journey: "workloads", button: "Finish task 0", title: /^Finish task 0/, ends: "in the page" },
  workload: { journey: "workloads", button: "Edit", title: "Edit jenkins-agent", fields: { "CPU request": "1" } },
  upgrading: { journey: "workloads", button: /^(Mark as upgrading|End upgrade)$/, title: /as upgrading$/ },
  removeWorkload: { journey: "workloads", button: "Remove", title: "Remove jenkins-agent", ends: "in the page" },

  nodeType: { journey: "settings", on: "/settings", button: "Add node type", title: "Add a node type", fields: { Name: "small", "CPU capacity": "4" } },
  removeNodeType: { journey: "settings", button: "Remove small", title: /^Remove the node type/, ends: "in the page" },
  settings: { journey: "settings", button: "Edit placement", title: "Placement settings" },
  metric: { journey: "settings", button: "Edit CPU", title: "CPU settings", fields: { Weight: "2" } },
  undo: { journey: "settings", on: "/activity", button: /^Undo revision/, title: /^Undo revision/ },

  newDraft: { journey: "drafts", on: "/plan", button: "New draft", title: "New draft", fields: { Name: "Spring" }, ends: "in the page" },
  moveQuota: { journey: "drafts", button: "Move quota", title: /^Move quota/, fields: { From: "ci/jenkins", To: "ci/other", "CPU to move": "1" } },
  addNodes: { journey: "drafts", button: "Add nodes", title: "Add nodes", fields: { "Like the node": "general-b2" } },
  lose: { journey: "drafts", button: "Lose a node or zone", title: /^Lose a node/, fields: { Which: "zone-a" } },
  rebalanceStep: { journey: "drafts", button: "Rebalance", title: "Rebalance" },
  applyDraft: { journey: "drafts", button: "Apply", title: "Apply Spring", ends: "in the page" },
  deleteDraft: { journey: "drafts", button: "Delete", title: "Delete Spring", ends: "in the page" },

  resetDemo: { journey: "server", on: "/inbox", button: "Reset", title: "Reset the demo" },
  copyCluster: { journey: "server", button: CLUSTER, item: "Make a managed copy", title: /^Make a managed copy/, ends: "in the page" },
  newCluster: { journey: "server", button: CLUSTER, item: "New cluster", title: "New cluster", fields: { Id: "new" }, ends: "in the page" },
  deleteCluster: { journey: "server", button: CLUSTER, item: "Delete this cluster", title: "Delete new", fields: { "Type new to confirm": "new" }, ends: "in the page" },
  password: { journey: "server", button: ACCOUNT, item: "Change password", title: "Change your password", fields: { "Present password": PASSWORD, "New password": NEW_PASSWORD } },
  person: { journey: "server", on: "//settings", button: "Add a person", title: "Add a person", fields: { Name: "Lead", "Email address": "lead@example.com" } },
  group: { journey: "server", button: "Add a group", title: "Add a group", fields: { Name: "build" } },
  token: { journey: "server", button: "New token", title: "New token", fields: { Name: "script" }, ends: "in the next form" },
  newToken: { journey: "server", title: "The token script", onlyShows: true },
  removeHolder: { journey: "server", button: "Revoke script", title: "Revoke script", ends: "in the page" },
};
