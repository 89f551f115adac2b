import { useEffect, useEffectEvent, useRef, useState } from "react";
import { asFormError, type FormError } from "./api";

const TYPING_PAUSE_MS = 200;

export interface Answer<Reply> {
  /** The last that came, which stays in view while the next is on its way. */
  readonly reply: Reply | undefined;
  readonly error: FormError | undefined;
  readonly isAsking: boolean;
  /** Asks again at once, and gives the refusal if there is one. */
  readonly refresh: () => Promise<FormError | undefined>;
}

/** Asks whenever `key` changes and the typing pauses. A late reply never overwrites a newer one. */
export function useAnswer<Reply>(
  key: string | undefined,
  ask: (signal: AbortSignal) => Promise<Reply>,
  pauseMs: number = TYPING_PAUSE_MS,
): Answer<Reply> {
  const [answer, setAnswer] = useState<{ key?: string; reply?: Reply; error?: FormError }>({});
  const latest = useRef<AbortController>(undefined);
  const pause = useRef<ReturnType<typeof setTimeout>>(undefined);
  const refresh = async (): Promise<FormError | undefined> => {
    clearTimeout(pause.current);
    latest.current?.abort();
    const { signal } = (latest.current = new AbortController());
    const outcome = await ask(signal).then(
      (reply) => ({ reply, error: undefined }),
      (error: unknown) => ({ error: asFormError(error) }),
    );
    if (signal.aborted) return undefined;
    setAnswer({ key, ...outcome });
    return outcome.error;
  };
  const onPause = useEffectEvent(() => void refresh());
  useEffect(() => {
    if (key === undefined) return;
    pause.current = setTimeout(() => onPause(), pauseMs);
    return () => {
      clearTimeout(pause.current);
      latest.current?.abort();
    };
  }, [key, pauseMs]);
  return {
    reply: answer.reply,
    error: answer.error,
    isAsking: answer.key !== key || key === undefined,
    refresh,
  };
}
