package io.refinery.connectors.iceberg;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.DatabaseKind;
import io.refinery.connectors.connection.TableConnection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The URLs that are {@code iceberg:} and then a catalog's. It loads nothing of the library. */
public final class IcebergKind implements DatabaseKind {
  @Override
  public String title() {
    return "Iceberg";
  }

  @Override
  public String urlPrefix() {
    return IcebergUrl.PREFIX;
  }

  @Override
  public int usualPort() {
    return 443;
  }

  @Override
  public List<String> safeOptions(String url) {
    return IcebergUrl.safeOptions(url);
  }

  @Override
  public List<String> addresses(String url) {
    return IcebergUrl.addresses(url);
  }

  @Override
  public boolean spansDatabases() {
    return false;
  }

  @Override
  public String defaultSchema(String url, String database) {
    return IcebergConnection.DEFAULT_NAMESPACE;
  }

  @Override
  public TableConnection connection(
      String name, Access access, String url, @Nullable String secret) {
    return new IcebergConnection(name, access, new IcebergUrl(name, url, secret));
  }
}
