package dev.grantline.audit.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.grantline.audit.query.BlindSpot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of an answer, as the API sends it.
 *
 * @param next the cursor of the next page; absent on the last
 */
record AnswerPage<T>(
    List<T> items,
    List<BlindSpot> gaps,
    List<String> notes,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String next) {}
