package dev.grantline.rules.evaluator.internal;

import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.SavedScan;
import dev.grantline.schemas.avro.ScanType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Nested scans that can stop after any key. A scan that starts another waits for it to end, so only
 * a few are ever open, and each is saved as its last key.
 */
final class ResumableScans {
  /** What a scan walks, and what it does with each key. */
  record Plan(PagedKeyIterator.Source keys, Consumer<String> visit) {}

  private static final class Open {
    final SavedScan scan;
    String after;
    @Nullable Plan plan;
    @Nullable PagedKeyIterator keys;

    Open(SavedScan scan) {
      this.scan = scan;
      this.after = scan.getAfter();
    }
  }

  private final Function<SavedScan, Plan> planner;
  private final Deque<Open> open = new ArrayDeque<>();

  ResumableScans(List<SavedScan> saved, Function<SavedScan, Plan> planner) {
    this.planner = planner;
    saved.forEach(scan -> open.addLast(new Open(scan)));
  }

  /** The scan runs before all that were pushed earlier. */
  void push(ScanType type, ObjectId object, String scope, int term) {
    open.addLast(new Open(new SavedScan(type, object, scope, term, "")));
  }

  void push(ScanType type, ObjectId object, String scope) {
    push(type, object, scope, 0);
  }

  /** Visits one key, or ends one scan. Returns false if none is open. */
  boolean step() {
    Open top = open.peekLast();
    if (top == null) {
      return false;
    }
    if (top.plan == null || top.keys == null) {
      top.plan = planner.apply(top.scan);
      top.keys = new PagedKeyIterator(top.after, top.plan.keys());
    }
    if (top.keys.hasNext()) {
      top.after = top.keys.next();
      top.plan.visit().accept(top.after);
    } else {
      open.removeLast();
    }
    return true;
  }

  List<SavedScan> toSaved() {
    return open.stream()
        .map(each -> SavedScan.newBuilder(each.scan).setAfter(each.after).build())
        .toList();
  }
}
