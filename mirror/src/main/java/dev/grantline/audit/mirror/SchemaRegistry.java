package dev.grantline.audit.mirror;

import com.google.common.base.Ascii;
import dev.grantline.audit.mirror.RegistryConnection.Reply;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/**
 * Finds or registers a schema's id in a Schema Registry, by Confluent's REST API.
 *
 * @param mayRegister false where schemas are registered by others
 */
public record SchemaRegistry(RegistryConnection connection, boolean mayRegister) {
  /** Looks before it registers, so that the right to read is enough for a schema that is there. */
  int idOf(String subject, Schema schema) throws InterruptedException {
    String path = "/subjects/" + subject;
    Map<String, String> request = Map.of("schema", schema.toString());
    Reply found = connection.call(path, request);
    if (found.status() != 404) {
      return idIn(found, subject);
    }
    Reply latest = connection.call(path + "/versions/latest", null);
    if (latest.status() == 200
        && encodesAlike(latest.body().path("schema").stringValue(""), schema)) {
      return idIn(latest, subject);
    }
    if (!mayRegister) {
      throw new Problem(
          "%s lacks the schema of %s. Register what `grantline topics --schema` prints."
              .formatted(connection, subject));
    }
    return idIn(connection.call(path + "/versions", request), subject);
  }

  /** Ignores comments and Java hints, which a registry counts although they change no bytes. */
  private static boolean encodesAlike(String registered, Schema schema) {
    try {
      return SchemaNormalization.toParsingForm(new Schema.Parser().parse(registered))
          .equals(SchemaNormalization.toParsingForm(schema));
    } catch (AvroRuntimeException notAvro) {
      return false;
    }
  }

  private int idIn(Reply reply, String subject) {
    if (reply.status() == 200 && reply.body().path("id").isInt()) {
      return reply.body().path("id").intValue();
    }
    String remedy =
        switch (reply.status()) {
          case 401 -> "Check --schema-registry-credentials.";
          case 403 -> "Allow that subject, or register what `grantline topics --schema` prints.";
          case 409 ->
              "The subject holds an incompatible schema: delete it, or relax its compatibility.";
          default -> "Check the registry, and --schema-registry.";
        };
    String why = Ascii.truncate(reply.body().path("message").stringValue("no id"), 200, "...");
    throw new Problem(
        "%s answered %d for %s (%s). %s"
            .formatted(connection, reply.status(), subject, Names.inert(why), remedy));
  }
}
