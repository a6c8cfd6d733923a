<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.leasewatch</groupId>
    <artifactId>leasewatch</artifactId>
    <version>${revision}</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>leasewatch-example-spring</artifactId>
  <description>One class to copy into an app that takes leases with Spring Vault.</description>

  <dependencies>
    <dependency>
      <groupId>org.springframework.vault</groupId>
      <artifactId>spring-vault-core</artifactId>
      <version>3.2.0</version>
    </dependency>
  </dependencies>
</project>
