package dev.grantline.sink;

import dev.grantline.kube.Api;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.Watches;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Passes the objects from some lists and watches to a reconciler, until a watch breaks. */
final class WatchEventForwarder implements Watches.Listener {
  private final Reconciler reconciler;
  private final Runnable stopWriting;
  private final CountDownLatch broken = new CountDownLatch(1);
  private volatile @Nullable Problem why;

  WatchEventForwarder(Reconciler reconciler, Runnable stopWriting) {
    this.reconciler = reconciler;
    this.stopWriting = stopWriting;
  }

  Watches watch(Api api, List<Kind> kinds) throws InterruptedException {
    BiConsumer<Kind, JsonNode> listed = (kind, object) -> changed(kind, object, false);
    return Watches.open(api, kinds, FieldAllowList::withStatus, listed, this);
  }

  @Override
  public void changed(Kind kind, JsonNode object, boolean deleted) {
    reconciler.observe(
        Normaliser.idOf(kind, object), deleted ? null : ObservedObject.of(kind, object));
  }

  @Override
  public void broke(Problem cause, Duration gap) {
    stopWriting.run();
    why = cause;
    broken.countDown();
  }

  void requireUnbroken() {
    if (why != null) {
      throw why;
    }
  }

  void awaitBreak() throws InterruptedException {
    broken.await();
  }
}
