import { useSearchParams } from "react-router";

/** A choice that is kept in the address, so that a link shows the same. The first is the default. */
export function useChoice<T extends string>(key: string, options: readonly T[]) {
  const [search, setSearch] = useSearchParams();
  const value = options.find((option) => option === search.get(key)) ?? (options[0] as T);
  const choose = (next: string) =>
    setSearch((old) => new URLSearchParams({ ...Object.fromEntries(old), [key]: next }), { replace: true });
  return [value, choose] as const;
}
