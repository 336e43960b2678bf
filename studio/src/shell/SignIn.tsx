import { useMutation } from "@tanstack/react-query";
import { LogIn } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ApiFailure, http, type Schemas } from "@/api/client";
import { Button, Field, HelpLink, Input, Loaded, sentence } from "@/ui";
import logo from "./logo.svg";
import { useSession } from "./session";
import styles from "./SignIn.module.css";

/** Shows its children to those whom the server knows, and the way in to all others. */
export function SignedIn({ children }: { children: ReactNode }) {
  const query = useSession();
  // Once the session is known, it is for the shell to tell of an outage.
  return (
    <Loaded query={query.data ? { ...query, error: null } : query}>
      {(session) => (session.name === null ? <SignIn session={session} /> : children)}
    </Loaded>
  );
}

async function signIn(token: string) {
  // A browser would refuse other characters in a header, with an error of its own.
  if (!/^[!-~]+$/.test(token)) throw new ApiFailure("paste one token, without spaces", 401);
  return http.PUT("/api/session", { headers: { Authorization: `Bearer ${token}` } });
}

function SignIn({ session }: { session: Schemas["Session"] }) {
  const [token, setToken] = useState("");
  const attempt = useMutation({ mutationFn: signIn, meta: { inline: true } });
  return (
    <main className={styles.screen}>
      <title>Sign in · Refinery</title>
      <form
        className={styles.card}
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate(token.trim());
        }}
      >
        <div className="row">
          <img src={logo} alt="" width={24} height={24} />
          <h1 className="grow">Sign in to Refinery</h1>
          <HelpLink topic="access" />
        </div>
        {session.fault && <p role="alert">{sentence(session.fault)}</p>}
        {session.provider && (
          <Button variant="primary" icon={LogIn} onClick={() => location.assign("/api/session/provider")}>
            Use single sign-on
          </Button>
        )}
        <Field label="Token" help="An admin of this server can give you one." error={attempt.error?.message}>
          <Input type="password" value={token} onChange={(event) => setToken(event.target.value)} />
        </Field>
        <Button type="submit" variant={session.provider ? "default" : "primary"} busy={attempt.isPending}>
          Sign in
        </Button>
      </form>
    </main>
  );
}
