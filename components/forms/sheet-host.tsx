"use client";

import {
  type ComponentProps,
  type ComponentType,
  type ReactNode,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type { DraftRecord } from "@/lib/model/drafts";
import { ResetDemoForm } from "../demo/controls";
import { WeightsForm } from "../shares/weights-form";
import { LeadViewForm } from "../shell/lead-view";
import {
  GroupForm,
  NewTokenForm,
  PasswordForm,
  PersonForm,
  RemoveHolderForm,
  TokenForm,
} from "./access-forms";
import { FixForm, UndoForm } from "./batch-forms";
import { CopyClusterForm, DeleteClusterForm, NewClusterForm } from "./cluster-forms";
import { ApplyDraftForm, DeleteDraftForm, NewDraftForm } from "./draft-forms";
import { AddNodesForm, LoseForm, MoveQuotaForm, RebalanceStepForm } from "./draft-step-forms";
import { FitForm } from "./fit-form";
import { MetricForm } from "./metric-form";
import { NodeForm, NodeLabelsForm, NodeStateForm, RemoveNodeForm } from "./node-forms";
import { NodeTypeForm, RemoveNodeTypeForm } from "./node-type-forms";
import { ApproveForm, AskForm, CloseRequestForm } from "./request-forms";
import { EditReservationForm, ReleaseForm, ReserveForm } from "./reservation-forms";
import { QuotaForm, RulesForm, WeightForm } from "./role-forms";
import { SettingsForm } from "./settings-form";
import { DraftContext, SheetContext, type Sheets } from "./sheet-context";
import { FinishTaskForm, RemoveWorkloadForm, ScaleForm, UpgradingForm } from "./task-forms";
import { type Announcement, Toast } from "./toast";
import { focusPage, useKeptFocus } from "./use-kept-focus";
import { WorkloadForm } from "./workload-form";

const FORMS = {
  newCluster: NewClusterForm,
  copyCluster: CopyClusterForm,
  deleteCluster: DeleteClusterForm,
  settings: SettingsForm,
  metric: MetricForm,
  nodeType: NodeTypeForm,
  removeNodeType: RemoveNodeTypeForm,
  node: NodeForm,
  nodeState: NodeStateForm,
  nodeLabels: NodeLabelsForm,
  removeNode: RemoveNodeForm,
  quota: QuotaForm,
  weight: WeightForm,
  weights: WeightsForm,
  rules: RulesForm,
  ask: AskForm,
  approve: ApproveForm,
  closeRequest: CloseRequestForm,
  reserve: ReserveForm,
  editReservation: EditReservationForm,
  release: ReleaseForm,
  workload: WorkloadForm,
  scale: ScaleForm,
  upgrading: UpgradingForm,
  removeWorkload: RemoveWorkloadForm,
  finishTask: FinishTaskForm,
  fix: FixForm,
  undo: UndoForm,
  fit: FitForm,
  newDraft: NewDraftForm,
  applyDraft: ApplyDraftForm,
  deleteDraft: DeleteDraftForm,
  moveQuota: MoveQuotaForm,
  addNodes: AddNodesForm,
  lose: LoseForm,
  rebalanceStep: RebalanceStepForm,
  person: PersonForm,
  group: GroupForm,
  token: TokenForm,
  newToken: NewTokenForm,
  removeHolder: RemoveHolderForm,
  password: PasswordForm,
  leadView: LeadViewForm,
  resetDemo: ResetDemoForm,
};

/** Plain data, so that a server component can ask for a form. */
export type FormRequest = {
  [Name in keyof typeof FORMS]: { form: Name; props: ComponentProps<(typeof FORMS)[Name]> };
}[keyof typeof FORMS] & { draft?: DraftRecord };

const ANNOUNCEMENT_MS = 6_000;

/** Holds the open form above the page, where no live update can unmount it or wipe its fields. */
export function SheetHost({ children }: { children: ReactNode }): ReactNode {
  const [request, setRequest] = useState<FormRequest>();
  const [announcement, setAnnouncement] = useState<Announcement>();
  const opener = useRef<HTMLElement>(null);
  const sheets = useMemo(
    (): Sheets => ({
      open: (wanted, from) => {
        opener.current = from ?? opener.current;
        setAnnouncement(undefined);
        setRequest(wanted);
      },
      close: () => setRequest(undefined),
      returnFocus: () => (opener.current?.isConnected ? opener.current.focus() : focusPage()),
      announce: (message) => setAnnouncement({ message }),
      announceFailure: ({ message }) => setAnnouncement({ message, isFailure: true }),
    }),
    [],
  );
  useEffect(() => {
    const timer = setTimeout(() => setAnnouncement(undefined), ANNOUNCEMENT_MS);
    return () => clearTimeout(timer);
  }, [announcement]);
  useKeptFocus();

  const OpenedForm = request && (FORMS[request.form] as ComponentType<object>);
  return (
    <SheetContext value={sheets}>
      {children}
      <DraftContext value={request?.draft}>
        {OpenedForm && <OpenedForm {...(request.props as object)} />}
      </DraftContext>
      <Toast announcement={announcement} />
    </SheetContext>
  );
}
