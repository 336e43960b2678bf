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
export const KINDS: Record<"postgresql" | "mariadb" | "iceberg" | "folder" | "s3" | "url", Kind> = {
  postgresql: database("PostgreSQL", "postgresql", "5432"),
  mariadb: database("MariaDB", "mariadb", "3306"),
  iceberg: {
    label: "Iceberg",
    secret: "password, token or secret key",
    parts: [
      {
        key: "catalog",
        label: "Catalog",
        example: "https://catalog.example.com/api",
        help: "A REST catalog's URL, or jdbc:postgresql://HOST/DATABASE?user=NAME.",
      },
      {
        key: "warehouse",
        label: "Warehouse",
        help: "Its name in a REST catalog. For JDBC, a folder or s3://bucket/folder for new tables.",
        optional: true,
      },
      { key: "client_id", label: "Client ID", help: "Only to sign in with OAuth.", optional: true },
      { key: "region", label: "S3 region", example: "eu-west-1", optional: true },
      {
        key: "endpoint",
        label: "S3 endpoint",
        help: "Only for storage other than Amazon's.",
        optional: true,
      },
      { key: "access_key", label: "S3 access key", help: "Only if the catalog gives none.", optional: true },
    ],
    url: ({ catalog = "", warehouse, client_id, region, endpoint, access_key }) => {
      const query = queryOf({ warehouse, client_id, region, endpoint, access_key });
      return `iceberg:${catalog.replace(/^iceberg:/, "")}${catalog.includes("?") ? query.replace("?", "&") : query}`;
    },
  },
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
    parts: [
      {
        key: "url",
        label: "URL",
        help: "It starts with jdbc:, iceberg:, file: or s3:, and holds no password.",
      },
    ],
    url: ({ url = "" }) => url,
  },
};
