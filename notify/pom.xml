<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.grantline</groupId>
    <artifactId>grantline</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>grantline-notify</artifactId>
  <description>Delivers openings and revocations to a webhook, a chat or Alertmanager</description>

  <dependencies>
    <dependency>
      <groupId>dev.grantline</groupId>
      <artifactId>grantline-audit</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.grantline</groupId>
      <artifactId>grantline-kube</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
