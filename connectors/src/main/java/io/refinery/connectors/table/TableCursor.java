package io.refinery.connectors.table;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.contracts.DataFailure;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Shape;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass through a query's result, in a session of its own. */
final class TableCursor implements RowCursor {
  private static final int FIRST_ROWS = 4;
  private static final int MOST_ROWS = 5_000;
  private static final int BYTES_AT_ONCE = 4 * 1024 * 1024;
  private static final int BYTES_PER_CELL = 24;

  private final Database database;
  private final Shape shape;
  private final List<SqlType> types;
  private final ResultSet result;
  private long rows;
  private long widest = 1;
  private int fetchSize = FIRST_ROWS;
  private boolean ended;

  TableCursor(JdbcConnection connection, String query, Shape shape, List<SqlType> types) {
    this.shape = shape;
    this.types = types;
    database = Database.forReading(connection);
    try {
      result = database.dialect().stream(database.jdbc(), query, FIRST_ROWS);
      if (result.getMetaData().getColumnCount() != types.size()) {
        database.abandon();
        throw new DataFailure(database + ": the source's columns have just changed; run again");
      }
    } catch (SQLException e) {
      database.abandon();
      throw database.failure(e);
    }
  }

  @Override
  public @Nullable Reading next() {
    try {
      ended = ended || !result.next();
      if (ended) {
        return null;
      }
      @Nullable Object[] cells = new Object[types.size()];
      long size = 0;
      for (int i = 0; i < cells.length; i++) {
        cells[i] = database.dialect().read(result, i + 1, types.get(i));
        size += BYTES_PER_CELL + ColumnCoercion.length(cells[i]);
      }
      pace(size);
      return new TableFields(shape, types, cells);
    } catch (SQLException e) {
      throw database.failure(e);
    }
  }

  /** Drivers fetch by the row, so how many fit in memory is learnt from those that came. */
  private void pace(long size) throws SQLException {
    rows++;
    widest = Math.max(widest, size);
    int wanted = (int) Math.max(1, Math.min(Math.min(2 * rows, MOST_ROWS), BYTES_AT_ONCE / widest));
    if (wanted != fetchSize) {
      fetchSize = wanted;
      result.setFetchSize(wanted);
    }
  }

  /** No row of a table is unreadable. */
  @Override
  public String text() {
    return "";
  }

  @Override
  public void close() {
    if (ended) {
      database.close();
    } else {
      database.abandon();
    }
  }
}
