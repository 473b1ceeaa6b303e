package dev.grantline.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Owner;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.avro.Spelling;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * Compresses the bytes that are held about one object. They are too few to repeat themselves much,
 * so the dictionary is preset with words that most objects have, and with the object's key.
 */
final class ObjectCompressor {
  /** A word that is missing here costs a few bytes per object, and nothing else. */
  private static final byte[] WORDS =
      String.join(
              "",
              Names.TEMPLATE,
              Names.TENANT_UID,
              "ProfileRegistryBindingReleaseBindingTargetsMatchedTargets matched: ",
              "\"matchedTargets\":\"effectiveUniqueName\":\"NotFound not found: ",
              "ReleasesRenderedNoReleaseBindingsNo ReleaseBindings found for this target",
              "MissingDependenciesOne or more bound Releases or ComponentVersions not found",
              "PendingWaiting for release RenderTasks to complete",
              "No ReferenceGrant allows access to Registry resolved: RegistryResolved",
              "NotGrantedno ReferenceGrant permits access to ComponentVersion in namespace ",
              "ComponentVersionResolvedComponentVersion resolved: TargetResolvedTarget resolved: ",
              "\"status\":\"False\",\"reason\":\"{\"conditions\":[{\"lastTransitionTime\":\"20",
              "Z\",\"message\":\"\",\"observedGeneration\":1,\"reason\":\"Resolved\",",
              "\"status\":\"True\",\"type\":\"",
              Kind.GROUP)
          .getBytes(UTF_8);

  private static final byte[] COMMON = Bytes.concat(WORDS, sampleBinding());

  /** Each holds 300 KiB outside the heap, so all clusters share a few. */
  private static final List<ObjectCompressor> SHARED =
      Stream.generate(ObjectCompressor::new).limit(4).toList();

  private final Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
  private final Inflater inflater = new Inflater(true);
  private final byte[] buffer = new byte[4096];

  private ObjectCompressor() {}

  /** Most objects of a large cluster are bindings, and are encoded much like this one. */
  private static byte[] sampleBinding() {
    ObjectId id = Kind.RELEASE_BINDING.id("", "");
    List<Reference> references =
        List.of(
            new Reference(Kind.TARGET.id("", ""), Spelling.NESTED),
            new Reference(Kind.RELEASE.id("", ""), Spelling.OMITTED));
    Condition refused =
        new Condition(
            "TargetResolved", false, "NotGranted", "No ReferenceGrant allows access to Target ");
    DesiredStatus status =
        new DesiredStatus(id, "", 0L, references, List.of(refused), null, null, Map.of());
    Map<String, String> labels = Map.of(Names.MANAGED_BY, Names.GRANTLINE);
    Owner profile = new Owner(Kind.GROUP, Kind.PROFILE.toString(), "", "");
    return Bytes.concat(
        Codec.DESIRED.encode(new Desired(0L, Instant.EPOCH, status)),
        Codec.OBJECT.encode(
            new ObjectState(id, "", 1L, "", null, labels, profile, false, references, null)));
  }

  static byte[] pack(String key, byte[] bytes) {
    return ofThisThread().deflate(dictionary(key), bytes);
  }

  static byte[] unpack(String key, byte[] packed) {
    return ofThisThread().inflate(dictionary(key), packed);
  }

  private static ObjectCompressor ofThisThread() {
    return SHARED.get(Math.floorMod(Thread.currentThread().hashCode(), SHARED.size()));
  }

  private static byte[] dictionary(String key) {
    return Bytes.concat(COMMON, key.getBytes(UTF_8));
  }

  private synchronized byte[] deflate(byte[] dictionary, byte[] bytes) {
    deflater.reset();
    deflater.setDictionary(dictionary);
    deflater.setInput(bytes);
    deflater.finish();
    ByteArrayOutputStream packed = new ByteArrayOutputStream(256);
    while (!deflater.finished()) {
      packed.write(buffer, 0, deflater.deflate(buffer));
    }
    return packed.toByteArray();
  }

  private synchronized byte[] inflate(byte[] dictionary, byte[] packed) {
    inflater.reset();
    inflater.setDictionary(dictionary);
    inflater.setInput(packed);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(1024);
    try {
      for (int count = inflater.inflate(buffer); count > 0; count = inflater.inflate(buffer)) {
        bytes.write(buffer, 0, count);
      }
    } catch (DataFormatException e) {
      throw new IllegalStateException(e);
    }
    return bytes.toByteArray();
  }
}
