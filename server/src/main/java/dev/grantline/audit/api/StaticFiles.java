package dev.grantline.audit.api;

import com.google.common.io.Resources;
import dev.grantline.audit.Refusal;
import io.javalin.http.Context;
import java.io.IOException;
import java.net.URL;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Serves the page's files and the OpenAPI document. They hold no data, so need no sign-in. */
final class StaticFiles {
  private static final Pattern FILE = Pattern.compile("[a-z-]+\\.(html|js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  private StaticFiles() {}

  static void page(Context http, String file) throws IOException {
    Matcher name = FILE.matcher(file);
    URL resource = name.matches() ? StaticFiles.class.getResource("page/" + file) : null;
    if (resource == null) {
      throw Refusal.notFound("The page has no such file. It starts at /.");
    }
    http.contentType(TYPES.get(name.group(1)) + "; charset=utf-8")
        .result(Resources.toByteArray(resource));
  }

  static JsonNode openApi() throws IOException {
    return YAMLMapper.shared()
        .readTree(Resources.toByteArray(Resources.getResource(StaticFiles.class, "openapi.yaml")));
  }
}
