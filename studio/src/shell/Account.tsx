import { useMutation } from "@tanstack/react-query";
import { LogOut, UserRound } from "lucide-react";
import { Button, Menu, MenuItem, MenuLabel, MenuSeparator } from "@/ui";
import { signOut, useSession } from "./session";

/** The signed-in person and their roles. A server that trusts everyone has neither. */
export function Account() {
  const session = useSession().data;
  const leaving = useMutation({ mutationFn: signOut });
  if (!session?.guarded) return null;
  const trigger = (
    <Button variant="quiet" icon={UserRound} aria-label={`Account: ${session.name}`}>
      {session.name}
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {session.roles.map((role) => (
        <MenuLabel key={role}>{describe(role)}</MenuLabel>
      ))}
      {session.roles.length === 0 && <MenuLabel>No role yet; ask an admin</MenuLabel>}
      <MenuSeparator />
      <MenuItem icon={LogOut} onSelect={() => leaving.mutate()}>
        Sign out
      </MenuItem>
    </Menu>
  );
}

const describe = (role: string) =>
  role.includes(":") ? role.split(":").reverse().join(" in ") : `${role} of the server`;
