package dev.grantline.cli;

import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The public classes outside {@code internal} packages, each with what a program can use of it. */
record PublicApi(SetMultimap<String, String> members) {
  /** Of Avro's classes, only the constructors and constants are listed. The rest follows. */
  static final String GENERATED = "dev.grantline.schemas.avro.";

  static PublicApi onClassPath() throws IOException {
    SetMultimap<String, String> members = TreeMultimap.create();
    ClassPath.from(PublicApi.class.getClassLoader()).getAllClasses().stream()
        .filter(info -> info.getName().startsWith("dev.grantline."))
        .filter(info -> !info.getName().contains(".internal."))
        .filter(info -> !info.url().toString().matches(".*(/test-classes/|-tests\\.jar!).*"))
        .map(ClassPath.ClassInfo::load)
        .filter(type -> isOffered(type) && !(isGenerated(type) && type.isMemberClass()))
        .forEach(type -> members.putAll(type.getName(), describe(type)));
    return new PublicApi(members);
  }

  static PublicApi parse(List<String> lines) {
    SetMultimap<String, String> members = TreeMultimap.create();
    String type = null;
    for (String line : lines) {
      if (line.startsWith(" ")) {
        members.put(type, line.strip());
      } else {
        type = line;
      }
    }
    return new PublicApi(members);
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    members
        .asMap()
        .forEach(
            (type, its) -> {
              lines.add(type);
              its.forEach(member -> lines.add("  " + member));
            });
    return lines;
  }

  private static boolean isOffered(Class<?> type) {
    return isVisible(type.getModifiers())
        && (type.getEnclosingClass() == null || isOffered(type.getEnclosingClass()));
  }

  private static boolean isGenerated(Class<?> type) {
    return type.getName().startsWith(GENERATED);
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  private static List<String> describe(Class<?> type) {
    List<String> lines = new ArrayList<>(List.of(type.isInterface() ? "interface" : "class"));
    Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
        .filter(parent -> parent != Object.class && !isGenerated(type))
        .forEach(parent -> lines.add("is " + parent.getTypeName()));
    Stream.of(type.getDeclaredConstructors())
        .filter(constructor -> isVisible(constructor.getModifiers()))
        .forEach(
            constructor ->
                lines.add(constructor.toGenericString().replace(type.getName() + "(", "new(")));
    Stream.of(type.getDeclaredFields())
        .filter(field -> isVisible(field.getModifiers()))
        .forEach(field -> lines.add(field.toGenericString()));
    Stream.of(type.getDeclaredMethods())
        .filter(
            method ->
                isVisible(method.getModifiers()) && !method.isSynthetic() && !isGenerated(type))
        .filter(method -> !Set.of("equals", "hashCode", "toString").contains(method.getName()))
        .forEach(method -> lines.add(method.toGenericString()));
    return lines.stream().map(line -> shortened(line, type)).toList();
  }

  /** Leaves out what no caller depends on, and the class's own name before its members. */
  private static String shortened(String line, Class<?> type) {
    return line.replaceAll("\\b(public|final|synchronized|volatile) |java\\.lang\\.", "")
        .replace(" " + type.getName() + ".", " ");
  }
}
