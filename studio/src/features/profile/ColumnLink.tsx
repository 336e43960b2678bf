import { Link, useSearchParams } from "react-router";
import styles from "./Profile.module.css";

/** The present query with a key changed or, for null, left out. */
export function useSearchWith() {
  const [search] = useSearchParams();
  return (key: string, value: string | null) => {
    const next = new URLSearchParams(search);
    if (value === null) next.delete(key);
    else next.set(key, value);
    return `?${next}`;
  };
}

export function ColumnLink({ name }: { name: string }) {
  return (
    <Link className={`${styles.name} truncate`} title={name} to={useSearchWith()("column", name)}>
      {name}
    </Link>
  );
}
