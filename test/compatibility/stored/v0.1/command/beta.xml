<?xml version="1.0"?>
<edmx:Edmx Version="4.0" xmlns:edmx="http://docs.oasis-open.org/odata/ns/edmx">
  <edmx:DataServices>
    <Schema Namespace="zoo" xmlns="http://docs.oasis-open.org/odata/ns/edm">
      <EntityType Name="enclosure">
        <Property Name="area" Type="Edm.Int64"/>
        <Property Name="climate" Type="zoo.climate"/>
        <Property Name="meals" Type="Collection(zoo.meal)"/>
        <Property Name="camera" Type="Edm.Boolean"/>
        <NavigationProperty Name="tour" Type="zoo.tour"/>
      </EntityType>
      <EntityType Name="tour"/>
      <ComplexType Name="meal"><Property Name="time" Type="Edm.String"/><Property Name="menu" Type="Edm.String"/></ComplexType>
      <EnumType Name="climate"><Member Name="warm"/><Member Name="arctic"/></EnumType>
    </Schema>
  </edmx:DataServices>
</edmx:Edmx>
