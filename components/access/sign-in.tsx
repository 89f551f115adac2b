"use client";

import { type ReactNode, useState } from "react";
import { API_ROOT, queryString } from "@/lib/model/paths";
import { callApi, FormError } from "../forms/api";
import { TextField } from "../forms/fields";
import { valuesOf } from "../forms/values";
import { Logo } from "../shell/logo";
import { Button, buttonClass } from "../ui/button";
import { ErrorNotice } from "../ui/notice";

const UNVERIFIED =
  "The provider does not say that it has verified your address. Verify it there, or ask an administrator.";

/** By the code in the address, which anyone can write, and so is never shown itself. */
const PROVIDER_ERRORS = new Map([
  [
    "no_grant",
    "The provider knows you, but neither you nor any of your groups has been added here. Ask an administrator.",
  ],
  ["unverified", UNVERIFIED],
  ["account_not_linked", UNVERIFIED],
  ["provider_unreachable", "The provider did not answer. Try again, or use a password."],
]);

interface Props {
  next: string;
  hasProvider: boolean;
  /** Nobody has been added yet. */
  isFirst: boolean;
  providerError: string | undefined;
}

export function SignIn({ next, hasProvider, isFirst, providerError }: Props): ReactNode {
  const [isSettingUp, setSettingUp] = useState(isFirst);
  const [problem, setProblem] = useState(
    providerError &&
      (PROVIDER_ERRORS.get(providerError) ??
        "Signing in through the provider failed. The server's log has the details."),
  );
  const [isBusy, setBusy] = useState(false);
  const submit = async (form: HTMLFormElement): Promise<void> => {
    const { token, name, email, password } = valuesOf(form);
    setBusy(true);
    try {
      if (isSettingUp) {
        await callApi(
          `${API_ROOT}/people`,
          "POST",
          { name, email, password, admin: true },
          undefined,
          token,
        ).catch((error: FormError) => {
          throw error.code === "unauthenticated"
            ? new FormError("This is not the server's admin token.")
            : error;
        });
      }
      await callApi(`${API_ROOT}/session`, "POST", { email, password });
      location.assign(next);
    } catch (error) {
      setProblem((error as Error).message);
      setBusy(false);
    }
  };
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-5 px-4 py-10">
      <Logo />
      <form
        // Never GET, which before the script has loaded would put the password in the address.
        method="post"
        className="flex flex-col gap-4 rounded-lg border bg-surface p-6"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isBusy) void submit(event.currentTarget);
        }}
      >
        <h1 className="text-xl font-semibold tracking-tight">
          {isSettingUp ? "Add an administrator" : "Sign in"}
        </h1>
        {problem && <ErrorNotice>{problem}</ErrorNotice>}
        {isSettingUp ? (
          <>
            <p className="text-muted">
              The admin token is the value of APPORTION_ADMIN_TOKEN that the server was started
              with.
            </p>
            <TextField
              required
              label="Admin token"
              name="token"
              type="password"
              autoComplete="off"
            />
            <TextField required label="Name" name="name" autoComplete="name" />
          </>
        ) : (
          hasProvider && (
            <>
              <a
                href={`${API_ROOT}/auth/oidc${queryString({ next })}`}
                className={buttonClass("primary")}
              >
                Continue with single sign-on
              </a>
              <p className="text-center text-xs text-muted">or with a password</p>
            </>
          )
        )}
        <TextField
          required
          label="Email address"
          name="email"
          type="email"
          autoComplete="username"
        />
        <TextField
          required
          label="Password"
          name="password"
          type="password"
          autoComplete={isSettingUp ? "new-password" : "current-password"}
        />
        <Button
          type="submit"
          variant={hasProvider && !isSettingUp ? "plain" : "primary"}
          aria-disabled={isBusy}
        >
          {isSettingUp ? "Add and sign in" : "Sign in"}
        </Button>
      </form>
      <Button
        variant="quiet"
        className="self-center"
        onClick={() => {
          setSettingUp(!isSettingUp);
          setProblem(undefined);
        }}
      >
        {isSettingUp ? "Sign in instead" : "I have the admin token"}
      </Button>
    </main>
  );
}
