package dev.grantline.cli.internal.options;

import com.google.common.collect.Sets;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flag that says whose ReferenceGrants a command works on. */
public final class ApiFamilyOption {
  @Option(
      names = "--api",
      paramLabel = "solar|gateway",
      split = ",",
      description =
          "Whose ReferenceGrants: SolAr's, or Gateway API's, which only revoke changes. Repeatable. Default: solar.")
  private List<ApiFamily> families = new ArrayList<>();

  public Set<ApiFamily> families() {
    return families.isEmpty() ? ApiFamily.DEFAULT : Sets.immutableEnumSet(families);
  }

  /** Whether any of them has a status for a sink to write. */
  public boolean isWritten() {
    return families().stream().anyMatch(family -> family.has(ApiFamily.Trait.WRITTEN));
  }
}
