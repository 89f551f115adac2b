import { useEffect, useState } from "react";
import type { FabricReading } from "@/lib/model/fabric-readings";
import { type ImportPlan, type ImportReply, sendImport, type Stage } from "./upload";

const TYPING_PAUSE_MS = 400;

/** Where things stand for one plan. For any other plan, its trial has yet to begin. */
interface Attempt {
  readonly plan: ImportPlan;
  readonly applying: boolean;
  readonly stage?: Stage;
  readonly reply?: ImportReply;
}

/** Tries the plan whenever it changes, and gives the way to apply what the trial showed. */
export function useImport(plan: ImportPlan): {
  attempt: Attempt;
  apply: (digest: string) => Promise<ImportReply>;
  retry: () => void;
  /** The latest for these files. It outlasts each trial, so that the fields it calls for stay put. */
  fabric: FabricReading | undefined;
} {
  const [attempt, setAttempt] = useState<Attempt>();
  const [known, setKnown] = useState<{ files: ImportPlan["files"]; fabric: FabricReading }>();
  const [retries, setRetries] = useState(0);
  useEffect(() => {
    if (plan.files.length === 0) return;
    const cancel = new AbortController();
    const report = (news: Partial<Attempt>): void => {
      if (cancel.signal.aborted) return;
      setAttempt({ plan, applying: false, ...news });
      const fabric = (news.reply?.outcome ?? news.reply?.failure)?.serviceFabric;
      if (!fabric) return;
      const { files } = plan;
      setKnown((earlier) => {
        const before = earlier?.files === files && news.reply?.failure && earlier.fabric;
        const parameters =
          before && fabric.parameters.length === 0 ? before.parameters : fabric.parameters;
        return { files, fabric: { ...before, ...fabric, parameters } };
      });
    };
    const pause = setTimeout(() => {
      void sendImport(plan, { signal: cancel.signal }, (stage) => report({ stage })).then((reply) =>
        report({ reply }),
      );
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(pause);
      cancel.abort();
    };
  }, [plan, retries]);

  return {
    attempt: attempt?.plan === plan ? attempt : { plan, applying: false },
    fabric: known?.files === plan.files ? known.fabric : undefined,
    apply: async (digest) => {
      const reply = await sendImport(plan, { digest }, (stage) =>
        setAttempt({ plan, applying: true, stage }),
      );
      setAttempt({ plan, applying: true, reply });
      return reply;
    },
    retry: () => {
      setAttempt(undefined);
      setRetries(retries + 1);
    },
  };
}
