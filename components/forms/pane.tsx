import clsx from "clsx";
import type { ReactNode } from "react";
import type { Answer } from "./use-answer";

interface Props<Reply> {
  title: string;
  answer: Answer<Reply>;
  children: (reply: Reply) => ReactNode;
}

function Trouble({ code, message }: { code: string; message: string }): ReactNode {
  if (code === "unreachable") return <p className="text-warning">The server did not answer.</p>;
  if (code === "invalid") return <p className="text-muted">Not yet: {message}</p>;
  return <p className="text-warning">This would be refused. {message}</p>;
}

/** What the form's fields come to, kept in view as they are typed. */
export function Pane<Reply>({
  title,
  answer: { reply, error, isAsking },
  children,
}: Props<Reply>): ReactNode {
  return (
    <section
      aria-label={title}
      aria-busy={isAsking}
      tabIndex={0}
      className="max-h-[42%] min-h-24 shrink-0 overflow-y-auto border-t bg-page px-5 py-3 wrap-anywhere -outline-offset-2"
    >
      <h3 className="mb-1.5 flex justify-between text-xs font-medium text-muted">
        {title} {isAsking && <span className="font-normal">Working it out…</span>}
      </h3>
      <div className={clsx("flex flex-col gap-3", isAsking && "grayscale")}>
        {error ? (
          <Trouble code={error.code} message={error.message} />
        ) : (
          reply !== undefined && children(reply)
        )}
      </div>
    </section>
  );
}
