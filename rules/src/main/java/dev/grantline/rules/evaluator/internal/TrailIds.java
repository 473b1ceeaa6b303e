package dev.grantline.rules.evaluator.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.ObjectId;
import java.util.HexFormat;

/** Derives the ids of trail records and alerts from the hash of the log record behind them. */
public final class TrailIds {
  /** Starts the key of an opening's totals, which share a table with those of revocations. */
  static final String OPENING = Keys.of("opening");

  private TrailIds() {}

  /** The id that an opening by this grant has, if the record opened anything. */
  public static String ofOpening(Hash record, ObjectId grant) {
    return of(record, OPENING + Keys.of(grant));
  }

  static String of(Hash record, String part) {
    byte[] hash = Hashes.of(Bytes.concat(record.bytes(), part.getBytes(UTF_8))).bytes();
    return HexFormat.of().formatHex(hash, 0, 12);
  }
}
