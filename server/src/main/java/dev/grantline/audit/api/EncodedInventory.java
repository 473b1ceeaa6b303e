package dev.grantline.audit.api;

import dev.grantline.audit.model.Holdings;
import dev.grantline.schemas.Codec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link Holdings} as the API sends them, with each object in the log's own encoding. */
record EncodedInventory(String cluster, List<byte[]> objects, @Nullable String doubt) {
  static EncodedInventory of(Holdings holdings) {
    return new EncodedInventory(
        holdings.cluster(),
        holdings.objects().stream().map(Codec.OBJECT::encode).toList(),
        holdings.doubt());
  }

  Holdings unpack() {
    return new Holdings(cluster, objects.stream().map(Codec.OBJECT::decode).toList(), doubt);
  }
}
