package dev.grantline.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Owner;
import java.util.Optional;

/** A pair of a Profile and a Target that it may select. Neither object need exist. */
public record Match(ObjectId profile, ObjectId target) {
  /** The pair that a ReleaseBinding stands for, if a Profile controls it. */
  public static Optional<Match> of(ObjectState binding) {
    Owner owner = binding.getController();
    if (owner == null
        || !Kind.RELEASE_BINDING.is(binding.getId())
        || Kind.find(owner.getGroup(), owner.getKind()).orElse(null) != Kind.PROFILE) {
      return Optional.empty();
    }
    ObjectId profile = Kind.PROFILE.id(binding.getId().getNamespace(), owner.getName());
    return Optional.of(new Match(profile, Link.of(binding, Kind.TARGET).to()));
  }

  public Link link() {
    return Link.between(profile, target);
  }

  public String key() {
    return Keys.of(profile) + Keys.of(target);
  }

  /**
   * The name of the binding that Grantline creates for this pair, in at most 63 characters.
   *
   * @param attempt 0, or higher while the names before it are taken
   */
  public String bindingName(int attempt) {
    String readable = (profile.getName() + "-" + target.getName()).replaceAll("[^a-z0-9]+", "-");
    String hash = Hashes.hex(Hashes.of((key() + attempt).getBytes(UTF_8))).substring(0, 10);
    return CharMatcher.is('-').trimFrom(Ascii.truncate(readable, 52, "") + "-" + hash);
  }
}
