package dev.grantline.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.kube.internal.JsonProjection;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Desired;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is observed and what is desired of one object. There may be a million of these, so both are
 * compressed together, since they mostly say the same. A {@link ReconcileTask} is kept only while
 * it is needed.
 */
final class TrackedObject {
  /** What can be desired of an object. */
  static final List<Aspect> ASPECTS = List.of(Aspect.STATUS, Aspect.PRESENCE);

  private static final byte[] ABSENT = new byte[0];

  // Indexes of the compressed parts. The first two hold the desired state of each aspect.
  private static final int STATE = 2;
  private static final int WHOLE_STATUS = 3;
  private static final int PARTIAL_STATUS = 4;
  private static final int PARTS = 5;

  private final Kind kind;
  private final String key;
  private byte[] packed = ABSENT;
  private @Nullable ReconcileTask status;
  private @Nullable ReconcileTask presence;

  /** For each aspect without a task, a bit that says whether it has been as desired. */
  private int met;

  TrackedObject(Kind kind, String key) {
    this.kind = kind;
    this.key = key;
  }

  Kind kind() {
    return kind;
  }

  String key() {
    return key;
  }

  boolean isEmpty() {
    return packed.length == 0 && status == null && presence == null;
  }

  /** The aspect's task, which is made if there is none. */
  ReconcileTask task(Aspect aspect, long now) {
    ReconcileTask task = aspect == Aspect.STATUS ? status : presence;
    if (task == null) {
      task = new ReconcileTask(this, aspect, now);
      if ((met & bit(aspect)) != 0) {
        task.met();
      }
      keep(aspect, task);
    }
    return task;
  }

  /** Lets go of a task that has nothing to write, unless its repairs must go on backing off. */
  void rest(ReconcileTask task) {
    met = task.isMet() ? met | bit(task.aspect()) : met & ~bit(task.aspect());
    if (!task.isRepair()) {
      keep(task.aspect(), null);
    }
  }

  private void keep(Aspect aspect, @Nullable ReconcileTask task) {
    if (aspect == Aspect.STATUS) {
      status = task;
    } else {
      presence = task;
    }
  }

  private static int bit(Aspect aspect) {
    return 1 << ASPECTS.indexOf(aspect);
  }

  Contents open() {
    return new Contents();
  }

  /** The entry unpacked, for one step of work. Changes go through to the entry. */
  final class Contents {
    private final byte[][] parts = new byte[PARTS][];
    private @Nullable ObservedObject observed;

    private Contents() {
      Arrays.fill(parts, ABSENT);
      ByteBuffer all =
          ByteBuffer.wrap(packed.length == 0 ? ABSENT : ObjectCompressor.unpack(key, packed));
      for (int part = 0; all.hasRemaining(); part++) {
        parts[part] = new byte[all.getInt()];
        all.get(parts[part]);
      }
    }

    @Nullable ObservedObject observed() {
      if (observed == null && parts[STATE].length > 0) {
        boolean partial = parts[PARTIAL_STATUS].length > 0;
        String json = new String(parts[partial ? PARTIAL_STATUS : WHOLE_STATUS], UTF_8);
        observed =
            new ObservedObject(
                Codec.OBJECT.decode(parts[STATE]), JsonProjection.WHOLE.read(json), partial);
      }
      return observed;
    }

    @Nullable Desired desired(Aspect aspect) {
      byte[] bytes = parts[ASPECTS.indexOf(aspect)];
      return bytes.length == 0 ? null : Codec.DESIRED.decode(bytes);
    }

    void observe(@Nullable ObservedObject object) {
      observed = object;
      Arrays.fill(parts, STATE, PARTS, ABSENT);
      if (object != null) {
        parts[STATE] = Codec.OBJECT.encode(object.state());
        parts[object.partial() ? PARTIAL_STATUS : WHOLE_STATUS] =
            object.status().toString().getBytes(UTF_8);
      }
      save();
    }

    void desire(Aspect aspect, @Nullable Desired desired) {
      parts[ASPECTS.indexOf(aspect)] = desired == null ? ABSENT : Codec.DESIRED.encode(desired);
      save();
    }

    private void save() {
      int length = Stream.of(parts).mapToInt(part -> part.length).sum();
      ByteBuffer all = ByteBuffer.allocate(length + PARTS * Integer.BYTES);
      for (byte[] part : parts) {
        all.putInt(part.length).put(part);
      }
      packed = length == 0 ? ABSENT : ObjectCompressor.pack(key, all.array());
    }
  }
}
