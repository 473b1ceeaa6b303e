package dev.grantline.audit.api;

import dev.grantline.audit.model.Holdings;
import dev.grantline.schemas.Codec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link Holdings} as the API sends them, with each object in the log's own encoding. */
record PackedHoldings(String cluster, List<byte[]> objects, @Nullable String doubt) {
  static PackedHoldings of(Holdings holdings) {
    return new PackedHoldings(
        holdings.cluster(),
        holdings.objects().stream().map(Codec.OBJECT::encode).toList(),
        holdings.doubt());
  }

  Holdings unpack() {
    return new Holdings(cluster, objects.stream().map(Codec.OBJECT::decode).toList(), doubt);
  }
}
