<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.leasewatch</groupId>
    <artifactId>leasewatch</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>leasewatch-pages</artifactId>
  <description>Tests of the audit's page and the report's page in headless Chromium.</description>

  <properties>
    <test.phase>${sandbox.phase}</test.phase>
    <jar.skipIfEmpty>true</jar.skipIfEmpty>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.leasewatch</groupId>
      <artifactId>leasewatch-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.leasewatch</groupId>
      <artifactId>leasewatch-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.leasewatch</groupId>
      <artifactId>leasewatch-sandbox</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-remote-driver</artifactId>
      <version>4.35.0</version>
      <scope>test</scope>
      <exclusions>
        <!-- It downloads browsers and reports usage. The tests start ChromeDriver themselves. -->
        <exclusion><groupId>org.seleniumhq.selenium</groupId><artifactId>selenium-manager</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
