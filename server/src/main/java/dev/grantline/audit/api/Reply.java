package dev.grantline.audit.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.grantline.audit.query.BlindSpot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of an answer, as it travels.
 *
 * @param next the cursor of the next page; absent on the last
 */
record Reply<T>(
    List<T> items,
    List<BlindSpot> gaps,
    List<String> notes,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String next) {}
