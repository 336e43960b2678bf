interface Part {
  key: string;
  label: string;
  example?: string;
  help?: string;
  optional?: boolean;
}

interface Kind {
  label: string;
  parts: Part[];
  /** What its secret is called, if it has one. */
  secret?: string;
  url: (parts: Partial<Record<string, string>>) => string;
}

function queryOf(options: Record<string, string | undefined>) {
  const given = Object.entries(options).flatMap(([key, value]) =>
    value ? `${key}=${encodeURIComponent(value)}` : [],
  );
  return given.length === 0 ? "" : `?${given.join("&")}`;
}

const database = (label: string, driver: string, usualPort: string): Kind => ({
  label,
  secret: "password",
  parts: [
    { key: "host", label: "Host", example: "localhost" },
    { key: "port", label: "Port", example: usualPort, optional: true },
    { key: "database", label: "Database" },
    { key: "user", label: "User" },
  ],
  url: ({ host, port, database, user }) =>
    `jdbc:${driver}://${host}:${port || usualPort}/${database}${queryOf({ user })}`,
});

const escaped = (path = "") => path.replaceAll("%", "%25");

/** Forms that spell a connection's URL. Whether it will do is for the server to say. */
export const KINDS: Record<"postgresql" | "mariadb" | "folder" | "s3" | "url", Kind> = {
  postgresql: database("PostgreSQL", "postgresql", "5432"),
  mariadb: database("MariaDB", "mariadb", "3306"),
  folder: {
    label: "Folder",
    parts: [
      {
        key: "path",
        label: "Folder",
        help: "A path in the server's workspace, or in a folder that it allows.",
      },
    ],
    url: ({ path }) => `file:${escaped(path)}`,
  },
  s3: {
    label: "S3",
    secret: "secret key",
    parts: [
      { key: "bucket", label: "Bucket", example: "bucket/folder" },
      { key: "region", label: "Region", example: "eu-west-1", optional: true },
      { key: "endpoint", label: "Endpoint", help: "Only for storage other than Amazon's.", optional: true },
      { key: "access_key", label: "Access key", optional: true },
    ],
    url: ({ bucket, region, endpoint, access_key }) =>
      `s3://${escaped(bucket)}${queryOf({ region, endpoint, access_key })}`,
  },
  url: {
    label: "URL",
    secret: "password or secret key",
    parts: [{ key: "url", label: "URL", help: "It starts with jdbc:, file: or s3:, and holds no password." }],
    url: ({ url = "" }) => url,
  },
};
