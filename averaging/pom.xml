<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tandem</groupId>
    <artifactId>tandem-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tandem-averaging</artifactId>
  <description>Horizontal training: rounds over clients with the same columns.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tandem</groupId>
      <artifactId>tandem-trainer</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tandem</groupId>
      <artifactId>tandem-bridge</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
