<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.grantline</groupId>
    <artifactId>grantline</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>grantline-local</artifactId>
  <description>An embedded Kafka broker and a local Kubernetes cluster, for trials and tests</description>

  <dependencies>
    <dependency>
      <groupId>dev.grantline</groupId>
      <artifactId>grantline-kube</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-metadata</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-server</artifactId>
      <version>${kafka.version}</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../deploy/trial</directory>
        <targetPath>deploy/trial</targetPath>
      </resource>
      <resource>
        <directory>../examples</directory>
        <targetPath>examples</targetPath>
      </resource>
    </resources>
  </build>
</project>
