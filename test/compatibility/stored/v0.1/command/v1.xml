<?xml version="1.0"?>
<edmx:Edmx Version="4.0" xmlns:edmx="http://docs.oasis-open.org/odata/ns/edmx">
  <edmx:DataServices>
    <Schema Namespace="zoo" xmlns="http://docs.oasis-open.org/odata/ns/edm">
      <EntityType Name="enclosure">
        <Property Name="area" Type="Edm.Int32"/>
        <Property Name="climate" Type="zoo.climate"/>
        <Property Name="meals" Type="Collection(zoo.meal)"/>
        <Property Name="label" Type="Edm.String"/>
        <NavigationProperty Name="cage" Type="zoo.cage"/>
      </EntityType>
      <EntityType Name="cage"/>
      <ComplexType Name="meal"><Property Name="time" Type="Edm.String"/></ComplexType>
      <EnumType Name="climate"><Member Name="warm"/><Member Name="damp"/></EnumType>
    </Schema>
  </edmx:DataServices>
</edmx:Edmx>
