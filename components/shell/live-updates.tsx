"use client";

import clsx from "clsx";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState, useTransition } from "react";
import { apiPath } from "@/lib/model/paths";
import { useCluster } from "./cluster-context";

const RETRY_MS = 3_000;

/** With no revision, the page may have changed though the cluster has not. */
type News = { revision?: number } | "lost" | "gone";

/** Follows a cluster's revisions while the tab is in view: a browser allows few connections to one server. */
function followRevisions(cluster: string, onNews: (news: News) => void): () => void {
  let wasLost = false;
  let source: EventSource | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  const stop = (): void => {
    source?.close();
    clearTimeout(retry);
  };
  const connect = (): void => {
    stop();
    if (document.hidden) return;
    source = new EventSource(apiPath(cluster, "events"));
    source.onmessage = ({ data }) => {
      // While it was away, a grant or a request may have changed too.
      onNews(wasLost ? {} : (JSON.parse(data) as News));
      wasLost = false;
    };
    source.addEventListener("notice", () => onNews({}));
    source.onerror = () => {
      stop();
      wasLost = true;
      retry = setTimeout(connect, RETRY_MS);
      // An event source does not tell why it failed.
      void fetch(apiPath(cluster)).then(
        ({ status }) => onNews([401, 403, 404].includes(status) ? "gone" : "lost"),
        () => onNews("lost"),
      );
    };
  };
  connect();
  document.addEventListener("visibilitychange", connect);
  return () => {
    stop();
    document.removeEventListener("visibilitychange", connect);
  };
}

/** Renders the page again whenever the cluster changes, and says whether it can. */
export function LiveUpdates(): ReactNode {
  const { id, revision } = useCluster();
  const router = useRouter();
  const [news, setNews] = useState<News>();
  const [refreshing, startRefreshing] = useTransition();
  const refreshedFor = useRef(news);
  useEffect(() => followRevisions(id, setNews), [id]);

  useEffect(() => {
    if (news === undefined || news === "lost" || (news !== "gone" && news.revision === revision))
      return;
    // One refresh at a time, so that a script that edits all the time cannot pile them up.
    if (refreshing || refreshedFor.current === news) return;
    refreshedFor.current = news;
    startRefreshing(() => router.refresh());
  }, [news, revision, refreshing, router]);

  const live = typeof news === "object";
  return (
    <span
      className={clsx(
        "flex items-center gap-2 text-xs",
        news === "lost" ? "text-warning" : "text-muted",
      )}
    >
      <span
        className={clsx("size-1.5 rounded-full", live ? "bg-accent" : "border border-current")}
      />
      {live ? "Live" : news === undefined ? "Connecting" : "Reconnecting"}
    </span>
  );
}
