package dev.grantline.rules;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectState;
import org.jspecify.annotations.Nullable;

/**
 * The result of following a reference.
 *
 * @param found null if the object is missing or the reference is not permitted
 */
public record Resolution(Link link, boolean permitted, @Nullable ObjectState found) {
  /**
   * A refusal never reveals whether the object exists. It is looked up all the same, because the
   * referrer is indexed under what it looked up, and a revocation then need not rewrite that index.
   */
  public static Resolution of(ObjectState referrer, Kind to, View view) {
    Link link = Link.of(referrer, to);
    boolean permitted = link.isPermitted(view);
    ObjectState object = view.object(link.to());
    return new Resolution(link, permitted, permitted ? object : null);
  }
}
