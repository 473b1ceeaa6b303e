package dev.grantline.audit.model;

import dev.grantline.schemas.Problem;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** One connection to the SQLite cache. Values reach it only as parameters. */
public final class Sql implements AutoCloseable {
  /** The database cannot be used. */
  public static final class Failure extends Problem {
    private static final long serialVersionUID = 1L;

    Failure(Path file, SQLException cause) {
      super(
          "The cache %s cannot be used (%s). It is safe to delete; XDG_CACHE_HOME moves it."
              .formatted(file, cause.getMessage()),
          cause);
    }
  }

  private interface Call<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  private final Path file;
  private final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  /** Opens a database, and creates it if it is missing. */
  static Sql creating(Path file) {
    return new Sql(file, new SQLiteConfig());
  }

  /** Fails if it is missing. */
  static Sql existing(Path file) {
    SQLiteConfig config = new SQLiteConfig();
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    return new Sql(file, config);
  }

  private Sql(Path file, SQLiteConfig config) {
    this.file = file;
    // Readers go on while another process catches up.
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    config.setBusyTimeout(30_000);
    config.setCacheSize(-65_536);
    config.setJournalSizeLimit(64 << 20);
    config.setGetGeneratedKeys(false);
    try {
      this.connection = config.createConnection("jdbc:sqlite:" + file.toUri());
    } catch (SQLException e) {
      throw new Failure(file, e);
    }
  }

  void script(String statements) {
    call(
        () -> {
          try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(statements);
          }
        });
  }

  void update(String sql, @Nullable Object... values) {
    call(() -> bind(sql, values).executeUpdate());
  }

  public <T> List<T> list(Function<Row, T> read, String sql, @Nullable Object... values) {
    return call(
        () -> {
          try (ResultSet results = bind(sql, values).executeQuery()) {
            List<T> rows = new ArrayList<>();
            Row row = new Row(results);
            while (results.next()) {
              rows.add(read.apply(row));
            }
            return rows;
          }
        });
  }

  public <T> Optional<T> first(Function<Row, T> read, String sql, @Nullable Object... values) {
    return list(read, sql, values).stream().findFirst();
  }

  private PreparedStatement bind(String sql, @Nullable Object... values) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  private <T extends @Nullable Object> T call(Call<T> call) {
    try {
      return call.run();
    } catch (SQLException e) {
      throw new Failure(file, e);
    }
  }

  @Override
  public void close() {
    call(
        () -> {
          connection.close();
          return true;
        });
  }

  /** The current row of a query. */
  public final class Row {
    private final ResultSet results;

    Row(ResultSet results) {
      this.results = results;
    }

    public boolean has(String column) {
      return call(() -> results.getObject(column) != null);
    }

    public String text(String column) {
      return call(() -> results.getString(column));
    }

    public long number(String column) {
      return call(() -> results.getLong(column));
    }

    public Instant time(String column) {
      return Instant.ofEpochMilli(number(column));
    }

    public byte[] bytes(String column) {
      return call(() -> results.getBytes(column));
    }
  }
}
