<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.grantline</groupId>
    <artifactId>grantline</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>grantline-audit</artifactId>
  <description>The query model, explanations, evidence and fleet status</description>

  <dependencies>
    <dependency>
      <groupId>dev.grantline</groupId>
      <artifactId>grantline-manifests</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.grantline</groupId>
      <artifactId>grantline-kafka</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.grantline</groupId>
      <artifactId>grantline-rules</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <version>3.54.1.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <version>1.14.1</version>
    </dependency>
    <dependency>
      <groupId>dev.grantline</groupId>
      <artifactId>grantline-rules</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <type>test-jar</type>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
